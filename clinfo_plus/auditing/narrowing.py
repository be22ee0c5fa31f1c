"""From a job that failed to the tests and cases that are at fault, and no others."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from clinfo_plus.auditing.crew import Member
from clinfo_plus.auditing.jobs import LOSSES, Job, Outcome, name_of

COMBINATION = "in_combination"  # the name of a fault that no one built-in has
UNSTEADY = "it failed once, and not when it was repeated"
# Each crash costs a new child, and what crashes at one width mostly does at the others.
KNOWN = "a simpler form of it crashes, hangs or does not build"


class Ending(NamedTuple):
    """What holds for a hand-written test, or for one case."""

    key: str  # or the test's name
    outcome: Outcome
    job: Job  # the smallest that showed it


def scalar_of(key: str) -> str:
    """The key of the same overload with no widths."""
    name, _, label = key.partition(" ")
    return f"{name} {re.sub('[0-9]+', '', label)}"


def repeated(member: Member, job: Job, first: Outcome) -> Outcome:
    """A failure counts if it comes again: in a new child, unless nothing was launched."""
    if first.kind in ("refused", "postponed"):
        first = member.attempt(job, anew=True)
    if not first.failed:
        return first
    for steady in (True, False):
        again = member.attempt(job, anew=first.kind != "unbuilt")._replace(steady=steady)
        if again.kind != "passed":
            return again
    # An earlier test may have damaged the child.
    return again if first.kind in LOSSES and not first.fresh else Outcome("skipped", UNSTEADY)


class Narrowing:
    """Of one job. Wrong results name their cases; any other failure is found by splitting it."""

    def __init__(self, member: Member) -> None:
        self._member, self._culprits = member, set[str]()

    def endings(self, job: Job, outcome: Outcome) -> Iterator[Ending]:
        if outcome.kind not in ("passed", "skipped", "wrong"):
            # Or each of its parts would fail in turn.
            self._member.require_working()
        if job.name:
            yield Ending(job.name, repeated(self._member, job, outcome), job)
        else:
            yield from self._of_cases(job, outcome)

    def _of_cases(self, job: Job, outcome: Outcome) -> Iterator[Ending]:
        if outcome.kind == "postponed":
            outcome = self._member.attempt(job, anew=True)
        if outcome.kind in ("passed", "skipped", "wrong", "postponed"):
            yield from _of_each(job, outcome)
        elif len(job.keys) > 1:
            yield from self._of_parts(job, outcome)
        else:
            outcome = repeated(self._member, job, outcome)
            if outcome.kind in LOSSES:
                self._member.require_working()
            if outcome.kind not in ("passed", "wrong"):
                [key] = job.keys
                self._culprits.add(name_of(key) if outcome.kind == "hung" else scalar_of(key))
            yield from _of_each(job, outcome)

    def _of_parts(self, job: Job, outcome: Outcome) -> Iterator[Ending]:
        found: list[Ending] = []
        for keys in _parts_of(job.keys, hung=outcome.kind == "hung"):
            known = [key for key in keys if self._culprits & {name_of(key), scalar_of(key)}]
            found += _of_each(job._replace(keys=known), Outcome("skipped", KNOWN))
            if (part := job._replace(keys=[key for key in keys if key not in known])).keys:
                found += self._of_cases(part, self._member.attempt(part))
        yield from found
        # A large program may be too slow, or too large, with no fault.
        explained = outcome.kind in ("hung", "refused") or any(
            each.outcome.kind not in ("passed", "wrong") for each in found
        )
        if not explained and (whole := repeated(self._member, job, outcome)).kind == outcome.kind:
            names = {*map(name_of, job.keys)}
            yield Ending(names.pop() if len(names) == 1 else COMBINATION, whole, job)


def _of_each(job: Job, outcome: Outcome) -> Iterator[Ending]:
    for key in job.keys:
        right = outcome.kind == "wrong" and key not in outcome.wrong
        yield Ending(key, Outcome("passed") if right else outcome, job)


def _parts_of(keys: Sequence[str], *, hung: bool) -> Sequence[Sequence[str]]:
    """Halving takes the fewest builds, but would meet a hang once for each step."""
    names = [*dict.fromkeys(map(name_of, keys))]
    if len(names) == 1:
        return [[key] for key in keys]
    return [[k for k in keys if name_of(k) == n] for n in names] if hung else halves_of(keys)


def halves_of(keys: Sequence[str]) -> tuple[list[str], list[str]]:
    """Split by name, if they have several."""
    names = [*dict.fromkeys(map(name_of, keys))]
    if len(names) == 1:
        return [*keys[: len(keys) // 2]], [*keys[len(keys) // 2 :]]
    first = {*names[: len(names) // 2]}
    return [k for k in keys if name_of(k) in first], [k for k in keys if name_of(k) not in first]
