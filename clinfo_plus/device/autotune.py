"""A short search for the fastest settings of one kernel."""

import itertools
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, TypeVar

from clinfo_plus.device import faults
from clinfo_plus.device.selftest.checks import first_failure
from clinfo_plus.device.session import Session
from clinfo_plus.device.timing import LONGEST_LAUNCH, Action
from clinfo_plus.profile.model import Check
from clinfo_plus.profile.timings import Tuning, label

Settings = TypeVar("Settings", bound=tuple[object, ...])

# Shares of the large arrays. Each launch shows whether the next would take too long.
SHARES = (1 / 256, 1 / 32, 1 / 4, 1 / 2, 1)
ROUNDS = 7
TIE = 1.005  # within this the earlier settings win, so that the choice is steady


class Workload(NamedTuple):
    action: Action
    moved: int  # bytes read and written
    verify: Callable[[], None]  # runs the action, and raises ProbeError if it went wrong


def suits_streams(session: Session) -> bool:
    """Whether to try a CPU's kernels.

    Clover crashes on their wide vectors. It claims a local memory of its own, which excludes it.
    """
    return session.bench.on_cpu and not session.bench.limits.dedicated_local_memory


def suits_groups(session: Session) -> bool:
    """Whether to try a GPU's kernels, which may also win on a CPU that runs groups in lockstep."""
    return not suits_streams(session) or session.value("simd.group_size") != 1


def autotune(
    session: Session,
    candidates: Sequence[Settings],
    workload_for: Callable[[Settings, int], Workload],
    checks_of: Callable[[Settings], Iterable[Check]] = lambda settings: (),
) -> Tuning:
    """The fastest settings that give right answers, which must then pass the self-test's checks.

    `workload_for` is told how many words of the large arrays to use.
    """
    workloads: dict[Settings, Workload] = {}
    tried: dict[str, float | str] = {}
    for settings in candidates:
        try:
            workload = _largest(session, settings, workload_for)
            workload.verify()
            workloads[settings] = workload
        except faults.FAILURES as error:
            if faults.is_transient(error):
                raise
            tried[label(settings)] = faults.describe(error)
    if not workloads:
        raise faults.ProbeError(str(next(iter(tried.values()), "no settings fit the device")))

    seconds = session.stopwatch.sweep({key: each.action for key, each in workloads.items()}, ROUNDS)
    rates = {key: each.moved / seconds[key] / 1e9 for key, each in workloads.items()}
    tried.update({label(settings): round(rate, 1) for settings, rate in rates.items()})
    best = next(settings for settings in rates if rates[settings] * TIE >= max(rates.values()))
    timing = session.stopwatch.steady(workloads[best].action)
    timing["seconds"] = min(timing["seconds"], seconds[best])
    session.checks += checks_of(best)
    if flaw := first_failure(session.checks):
        raise faults.ProbeError(flaw)
    return Tuning(
        tried=tried, best=[*best], rate={"amount": workloads[best].moved, "timing": timing}
    )


def _largest(
    session: Session, settings: Settings, workload_for: Callable[[Settings, int], Workload]
) -> Workload:
    for share, following in itertools.pairwise((*SHARES, 0)):
        workload = workload_for(settings, int(session.arrays.words * share))
        # A slow first launch may have been the compiler, or the first touch of the memory.
        times = (session.stopwatch.once(workload.action) for _ in range(2))
        if all(seconds * following / share > LONGEST_LAUNCH for seconds in times):
            break
    return workload
