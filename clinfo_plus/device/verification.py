"""Testing a profile's values on the device: is one too high, too low, invented or missing?"""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from clinfo_plus.device import faults
from clinfo_plus.device.selftest import suite
from clinfo_plus.device.selftest.checks import first_failure, verdict
from clinfo_plus.device.session import Session
from clinfo_plus.profile.kinds import spell
from clinfo_plus.profile.model import Check, Findings

CONTRADICTIONS = 3  # in a row, with no agreement between them, to fail a value
MAX_REPEATS = 12


def of_known(
    session: Session, keys: Sequence[str], verify: Callable[[], Iterable[Check]]
) -> list[Check]:
    """The checks that `verify` makes. A value that is recorded as unknown claims nothing."""
    unknown = [key for key in keys if not session.entry.finding(key).known]
    checks = verify() if len(unknown) < len(keys) or not keys else []
    return [
        *(check for check in checks if check.name not in unknown),
        *(Check(key, "inconclusive", "it is recorded as unknown") for key in unknown),
    ]


def against(session: Session, key: str, found: Any, why: str | None = None) -> Check:
    claim, shown = ("none" if v is None else spell(v) for v in (session.value(key), found))
    flaw = f"the profile says {claim}, but the device shows {shown}" + (f" ({why})" if why else "")
    return verdict(key, None if session.value(key) == found else flaw, shown)


def remeasure(
    session: Session, keys: Sequence[str], measure: Callable[[], Findings]
) -> list[Check]:
    """Repeat an experiment until it agrees with the profile once, or contradicts it three times."""
    keys = [key for key in keys if session.entry.finding(key).known]
    contradictions, deadline = 0, session.deadline(25)
    for _ in range(MAX_REPEATS):
        found = measure()
        if all(found[key].known for key in keys):
            checks = [against(session, key, found[key].value) for key in keys]
            contradictions += 1
            if not first_failure(checks) or contradictions == CONTRADICTIONS:
                return checks
        # Where the profile claims nothing, only a clear sign is worth waiting for.
        elif deadline.passed or not (contradictions or any(map(session.value, keys))):
            break
    reason = "a contradiction did not repeat" if contradictions else found[keys[0]].reason
    return [Check(key, "inconclusive", reason or "") for key in keys]


def tuned_kernel(
    session: Session, keys: Sequence[str], run: Callable[[list[Any]], Iterable[Check]]
) -> list[Check]:
    """Run a kernel with the profile's settings, which are under all of `keys` but the first."""
    settings = [session.value(key) for key in keys[1:]]
    if None in settings:
        return [Check(keys[0], "inconclusive", "its settings are not all recorded")]
    group = next(session.value(key) for key in keys if key.endswith(".group_size"))
    if session.bench.group_cap < group <= suite.largest_group(session.bench):
        return [Check(keys[0], "inconclusive", "the profile's group limit is too low for it")]
    try:
        return list(run(settings))
    except faults.ProbeError as error:
        return [Check(keys[0], "failed", f"its settings do not work: {error}")]
