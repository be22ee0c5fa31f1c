"""Which facts about two devices are worth comparing, and when they count as the same."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from clinfo_plus.profile.audits import NOT_AUDITED
from clinfo_plus.profile.cards import title
from clinfo_plus.profile.catalog import KEYS, VALUES
from clinfo_plus.profile.kinds import is_gone, within
from clinfo_plus.profile.model import BASELINE, Entry

# What is wrong with a device whatever its peers have, by the value that a sound one has.
SOUND = {"health.state": "ok", "probe.stale": False, "probe.barred": None, "busy": None}
UNKNOWN = "unknown"  # in place of a value that has gone
TYPES_OF = "the list of types of "  # starts the key of a fault that has spread


class Difference(NamedTuple):
    file: str
    devices: list[str]  # ids; none if it is about the whole machine
    key: str
    expected: Any  # what it was before, or what is usual
    found: Any

    @property
    def is_regression(self) -> bool:
        """Whether programs or their admin lose by it. Another version or SIMD width is no loss."""
        key, expected, found = self[2:]
        if key == "status":
            return bool(expected == "valid" or found in ("invalid", "unusable"))
        if key in SOUND:
            return bool(found != SOUND[key] and key != "busy")
        if key == "failed drivers":
            return len(found or ()) > len(expected or ())
        if key.startswith("count of "):
            return bool(found < expected)
        if key == "default_device":
            return found is None
        if found == UNKNOWN or key.startswith(TYPES_OF):
            return True
        return (KEYS[key].kind.worse or is_gone)(expected, found) if key in KEYS else False


class Omissions:
    """What was not compared, by the reason."""

    def __init__(self) -> None:
        self._keys: dict[str, dict[str, None]] = defaultdict(dict)
        self._devices: dict[str, set[tuple[str, str]]] = defaultdict(set)

    def add(self, reason: str, file: str, device: str, key: str | None = None) -> None:
        self._keys[reason].update({key: None} if key else {})
        self._devices[reason].add((file, device))

    def as_data(self) -> list[dict[str, Any]]:
        return [
            {"reason": reason, "keys": [*keys], "devices": len(self._devices[reason])}
            for reason, keys in self._keys.items()
        ]


def model(entry: Entry) -> str:
    """What like devices share."""
    return f"{title(entry, plain=True)} ({entry.platform})"


def facts(entry: Entry, file: str, omitted: Omissions) -> dict[str, Any]:
    found = {"status": entry.status, "driver_version": entry.driver_version}
    found["reported.compute_units"] = entry.reported.get("compute_units", 0)
    if size := entry.reported.get("global_bytes"):
        found["reported.global_bytes"] = size
    if entry.status != "valid":
        omitted.add("the device is not valid", file, entry.id)
        return found
    for key, finding in entry.findings.items():
        if finding.busy:
            omitted.add("the device was busy", file, entry.id, key)
        elif finding.reason == NOT_AUDITED.reason:
            continue
        elif not finding.known:
            omitted.add("the value is unknown", file, entry.id, key)
        elif VALUES[key].tuned or (len(finding.tied) > 1 and not VALUES[key].kind.order):
            omitted.add("the setting is the winner of a near tie", file, entry.id, key)
        else:
            found[key] = finding.value
    return found | {f"health.{BASELINE}{k}": rate for k, rate in entry.health.baseline.items()}


def unknowns(entry: Entry) -> frozenset[str]:
    """The keys for which a valid device's readers get nothing, and not a null that was measured."""
    keys = VALUES if entry.status == "valid" else ()
    return frozenset(key for key in keys if not entry.finding(key).known)


def troubles(entry: Entry) -> Iterator[tuple[str, Any]]:
    """The keys of SOUND under which the device is not."""
    if entry.health.failing:
        yield "health.state", entry.health.state
    if entry.probe.stale:
        yield "probe.stale", True
    if entry.probe.barred:
        yield "probe.barred", sorted(entry.probe.barred)


def same(key: str, one: Any, other: Any, ratio: float | None = None) -> bool:
    """A `ratio` replaces the usual limit for a rate."""
    if one == other or one is None or other is None or key not in KEYS:
        return bool(one == other)
    kind = KEYS[key].kind
    return within(one, other, ratio) if ratio and kind.floor else kind.same(one, other)
