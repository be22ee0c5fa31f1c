"""From a job that failed to the tests and cases that are at fault, and no others."""

import collections
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from clinfo_plus.auditing.crew import Member
from clinfo_plus.auditing.jobs import LOSSES, Job, Trial, name_of

# Each crash costs a new child, and a built-in that crashes for two types often does for all.
MOST_CULPRITS = 2
COMBINATION = "in_combination"  # the name of a fault that no one built-in has
UNSTEADY = "it failed once, and not when it was repeated"


class Ending(NamedTuple):
    """What holds for a hand-written test, or for one case."""

    key: str  # or the test's name
    trial: Trial
    job: Job  # the smallest that showed it


def repeated(member: Member, job: Job, first: Trial) -> Trial:
    """A failure counts if it comes again in a new child, on a device that still works."""
    if first.kind in ("refused", "postponed"):
        first = member.attempt(job, anew=True)
    if first.kind == "refused":
        member.require_working()
    if not first.failed:
        return first
    for steady in (True, False):
        again = member.attempt(job, anew=True)._replace(steady=steady)
        if again.failed and again.kind != "wrong":
            member.require_working()
        if again.kind != "passed":
            return again
    # An earlier test may have damaged the child.
    return again if first.kind in LOSSES and not first.fresh else Trial("skipped", UNSTEADY)


class Narrowing:
    """Of one job. Wrong results name their cases; any other failure is found by halving."""

    def __init__(self, member: Member) -> None:
        self._member, self._culprits = member, collections.Counter[str]()

    def endings(self, job: Job, trial: Trial) -> Iterator[Ending]:
        if job.name:
            yield Ending(job.name, repeated(self._member, job, trial), job)
            return
        if trial.kind == "postponed":
            trial = self._member.attempt(job, anew=True)
        if trial.kind in ("passed", "skipped", "wrong", "postponed"):
            yield from _of_each(job, trial)
        elif all(self._culprits[name_of(key)] >= MOST_CULPRITS for key in job.keys):
            yield from _of_each(job, Trial("skipped", "it is known to fail for other types"))
        elif len(job.keys) > 1:
            yield from self._of_halves(job, trial)
        else:
            trial = repeated(self._member, job, trial)
            self._culprits[name_of(job.keys[0])] += trial.kind != "passed"
            yield from _of_each(job, trial)

    def _of_halves(self, job: Job, trial: Trial) -> Iterator[Ending]:
        halves = (job._replace(keys=keys) for keys in halves_of(job.keys))
        found = [e for half in halves for e in self.endings(half, self._member.attempt(half))]
        yield from found
        # A large program may be too slow, or too large, with no fault.
        explained = trial.kind in ("hung", "refused") or any(
            each.trial.kind not in ("passed", "wrong") for each in found
        )
        if not explained and (whole := repeated(self._member, job, trial)).kind == trial.kind:
            names = {*map(name_of, job.keys)}
            yield Ending(names.pop() if len(names) == 1 else COMBINATION, whole, job)


def _of_each(job: Job, trial: Trial) -> Iterator[Ending]:
    for key in job.keys:
        right = trial.kind == "wrong" and key not in trial.wrong
        yield Ending(key, Trial("passed") if right else trial, job)


def halves_of(keys: Sequence[str]) -> tuple[list[str], list[str]]:
    """Split by name, if they have several."""
    names = [*dict.fromkeys(map(name_of, keys))]
    if len(names) == 1:
        return [*keys[: len(keys) // 2]], [*keys[len(keys) // 2 :]]
    first = {*names[: len(names) // 2]}
    return [k for k in keys if name_of(k) in first], [k for k in keys if name_of(k) not in first]
