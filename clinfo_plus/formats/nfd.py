"""A profile as a feature file, from which Node Feature Discovery makes Kubernetes labels."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from clinfo_plus.profile import cards, query
from clinfo_plus.profile.catalog import VALUES
from clinfo_plus.profile.kinds import spell
from clinfo_plus.profile.model import Entry, utc

_PREFIX = "feature.node.kubernetes.io/clinfo-plus."
_EXPIRY = "# +expiry-time="  # the lines after it then lapse
_LONGEST = 63  # of a label's value


def render(devices: Sequence[Entry], described: Entry | None, expires: int, *, sound: bool) -> str:
    """Whether all of `devices` are healthy, and the values of one if they may be used.

    No machine is healthy unless it is `sound` as a whole.
    """
    lines = (f"{_PREFIX}{key}={_as_label(v)}\n" for key, v in _labels(devices, described, sound))
    return f"{_EXPIRY}{utc(expires)}\n" + "".join(lines)


def _as_label(value: Any) -> str:
    return "-".join(re.findall(r"[A-Za-z0-9_.]+", spell(value)))[:_LONGEST].strip("-_.")


def _labels(
    devices: Sequence[Entry], described: Entry | None, sound: bool
) -> Iterator[tuple[str, Any]]:
    usable = [*filter(query.is_trusted, devices)]
    healthy = [entry for entry in usable if not entry.health.failing]
    tested = [entry for entry in devices if entry.status != "skipped"]
    yield "healthy", sound and bool(healthy) and len(healthy) == len(tested)
    yield "healthy_gpus", len(cards.cards([entry for entry in healthy if entry.type == "gpu"]))
    if described and described in usable:
        yield from {"name": cards.model_name(described), "type": described.type}.items()
        yield "driver_version", described.driver_version
        yield "memory_mib", described.reported.get("global_bytes", 0) >> 20
        for key, field in VALUES.items():
            # A scheduler chooses by features and sizes, and has no use for build options.
            if field.stable and type(value := described.value(key)) in (bool, int):
                yield from [] if key.startswith("math.") else [(key, value)]
