"""Which facts about two devices are worth comparing, and when they count as the same."""

from typing import Any, NamedTuple

from clinfo_plus.profile.cards import model_name
from clinfo_plus.profile.fields import VALUES
from clinfo_plus.profile.model import Entry

# The ratio beyond which a timed figure has changed, by its unit. Sound runs differ by far less.
TOLERANCES = {"GB/s": 1.15, "GFLOPS": 1.15, "times": 1.6, "microseconds": 2, "nanoseconds": 1.5}
CACHE_TOLERANCE = 1.5


class Difference(NamedTuple):
    file: str
    devices: list[str]  # ids; none if it is about the whole machine
    key: str
    expected: Any  # what it was before, or what is usual
    found: Any


def model(entry: Entry) -> str:
    """What like devices share."""
    return f"{model_name(entry)} ({entry.platform})"


def tolerance(key: str) -> float | None:
    return TOLERANCES.get(VALUES[key].unit) if key in VALUES else None


def facts(entry: Entry) -> dict[str, Any]:
    """Left out are what was not or could not be measured, and what is a toss-up between runs."""
    found = {"status": entry.status, "driver_version": entry.driver_version}
    found["reported.compute_units"] = entry.reported.get("compute_units", 0)
    for key, finding in entry.findings.items() if entry.status == "valid" else ():
        if finding.known and finding.method != "search" and not finding.details.get("busy"):
            found[key] = finding.value
    tied = entry.finding("launch.best_shape").details.get("tied")
    if isinstance(tied, list) and len(tied) > 1:
        found.pop("launch.best_shape", None)
    return found


def same(key: str, one: Any, other: Any) -> bool:
    if one == other or one is None or other is None:
        return bool(one == other)
    if key == "memory.caches":
        # The nearest two: a shared last level shows or not as the neighbours allow.
        pairs = zip(one[:2], other[:2], strict=False)
        return all(_within(a["bytes"], b["bytes"], CACHE_TOLERANCE) for a, b in pairs)
    ratio = tolerance(key)
    return ratio is not None and _within(one, other, ratio)


def _within(one: float, other: float, ratio: float) -> bool:
    return max(one, other) <= ratio * min(one, other)
