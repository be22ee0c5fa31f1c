"""Which facts about two devices are worth comparing, and when they count as the same."""

from typing import Any, NamedTuple

from clinfo_plus.profile.cards import model_name
from clinfo_plus.profile.catalog import VALUES
from clinfo_plus.profile.model import Entry


class Difference(NamedTuple):
    file: str
    devices: list[str]  # ids; none if it is about the whole machine
    key: str
    expected: Any  # what it was before, or what is usual
    found: Any


def model(entry: Entry) -> str:
    """What like devices share."""
    return f"{model_name(entry)} ({entry.platform})"


def facts(entry: Entry) -> dict[str, Any]:
    """Left out are what was not or could not be measured, and what won a near tie."""
    found = {"status": entry.status, "driver_version": entry.driver_version}
    found["reported.compute_units"] = entry.reported.get("compute_units", 0)
    for key, finding in entry.findings.items() if entry.status == "valid" else ():
        toss_up = VALUES[key].tuned or (len(finding.tied) > 1 and not VALUES[key].kind.order)
        if finding.known and not (toss_up or finding.busy):
            found[key] = finding.value
    return found


def same(key: str, one: Any, other: Any) -> bool:
    if one == other or one is None or other is None or key not in VALUES:
        return bool(one == other)
    return VALUES[key].kind.same(one, other)
