"""A short search among settings of one kernel."""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

import pyopencl as cl

from clinfo_plus.device import faults
from clinfo_plus.device.selftest.verdict import first_failure
from clinfo_plus.device.session import Session
from clinfo_plus.device.timing import LONGEST_LAUNCH, Action
from clinfo_plus.device.tuning.arena import arena_of
from clinfo_plus.profile.model import Check, Finding
from clinfo_plus.profile.protocol import Outcome

Settings = TypeVar("Settings", bound=tuple[object, ...])

# Shares of the arena. Each launch shows whether the next would take too long.
LADDER = (1 / 256, 1 / 32, 1 / 4, 1 / 2, 1)
HEATS = 7
TIE = 1.005  # within this the earlier settings win, so that the choice is steady
NEAR = 1.03  # within this, settings are noted as tied


class Job(NamedTuple):
    action: Action
    moved: int  # bytes read and written
    verify: Callable[[], None]  # runs the action, and raises StepError if it went wrong


@dataclass(frozen=True)
class Winner(Generic[Settings]):
    settings: Settings
    rate: Finding
    field: dict[str, float | str]  # each entrant's GB/s, or why it dropped out

    def outcome(self, keys: Sequence[str], checks: Sequence[Check]) -> Outcome:
        """The rate and the settings under `keys`, if the self-test's `checks` of them passed."""
        if flaw := first_failure(checks):
            raise faults.StepError(flaw)
        findings = [self.rate, *(Finding.measured(value, "search") for value in self.settings)]
        return Outcome(dict(zip(keys, findings, strict=True)), checks, self.field)


def suits_streams(session: Session) -> bool:
    """Whether to try a CPU's kernels. Clover, which crashes on their wide vectors, is no CPU by
    this test: it claims a local memory of its own."""
    return session.bench.on_cpu and not session.bench.limits.dedicated_local_memory


def suits_groups(session: Session) -> bool:
    """Whether to try a GPU's kernels, which may also win on a CPU that runs groups in lockstep."""
    return not suits_streams(session) or session.value("simd.group_size") != 1


def race(
    session: Session, entrants: Sequence[Settings], job_for: Callable[[Settings, int], Job]
) -> Winner[Settings]:
    """The fastest settings that give right answers. `job_for` is told how many words to use."""
    jobs: dict[Settings, Job] = {}
    field: dict[str, float | str] = {}
    for settings in entrants:
        try:
            job = _largest(session, settings, job_for)
            job.verify()
            jobs[settings] = job
        except (faults.StepError, cl.Error) as error:
            if faults.is_passing(error):
                raise
            field[_label(settings)] = faults.describe(error)
    if not jobs:
        raise faults.StepError(str(next(iter(field.values()), "no settings fit the device")))

    heats = session.stopwatch.sweep({settings: job.action for settings, job in jobs.items()}, HEATS)
    rates = {settings: job.moved / heats[settings] / 1e9 for settings, job in jobs.items()}
    field.update({_label(settings): round(rate, 1) for settings, rate in rates.items()})
    best = next(settings for settings in jobs if rates[settings] * TIE >= max(rates.values()))
    final = session.stopwatch.steady(jobs[best].action)
    rate = final._replace(seconds=min(final.seconds, heats[best])).giga_rate(jobs[best].moved)
    tied = [_label(settings) for settings in jobs if rates[settings] * NEAR >= rates[best]]
    return Winner(best, rate.noting(bytes=jobs[best].moved, tied=tied if tied[1:] else None), field)


def _label(settings: tuple[object, ...]) -> str:
    return " ".join(map(str, settings))


def _largest(session: Session, settings: Settings, job_for: Callable[[Settings, int], Job]) -> Job:
    words = arena_of(session.bench).words
    for share, following in itertools.pairwise((*LADDER, 0)):
        job = job_for(settings, int(words * share))
        seconds = session.stopwatch.once(job.action)
        if seconds * following / share > LONGEST_LAUNCH:
            # That may have been the compiler, or the first touch of the memory.
            seconds = session.stopwatch.once(job.action)
            if seconds * following / share > LONGEST_LAUNCH:
                break
    return job
