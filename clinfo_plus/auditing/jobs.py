"""One request of an audit, and what came of it."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple

from clinfo_plus.children import faults
from clinfo_plus.children.supervisor import Answer
from clinfo_plus.errors import Error
from clinfo_plus.profile.model import EMPTY

# These blame the driver, if they repeat.
FAILURES = ("wrong", "unbuilt", "error", "crashed", "hung")
# After these the child is gone. On a GPU they may be a neighbour's doing, or may harm one.
LOSSES = ("error", "crashed", "hung", "refused", "postponed")


class AbandonedError(Error):
    """The audit cannot go on, and what it has seen may not be the driver's fault."""


class Worklist(NamedTuple):
    """What a child says there is to do. A key is a case's name, a space and its types."""

    names: Sequence[str]  # of every test that there is
    tests: Sequence[tuple[str, str, Sequence[str]]]  # hand-written: area, name and what it calls
    controls: Sequence[str]  # keys
    controls_wanted: bool  # whether they were asked for, or are only needed
    programs: Sequence[tuple[str, Sequence[str]]]  # each with its area and its keys
    skipped: Sequence[tuple[str, str, str]]  # area, key and reason
    slow: bool


class Job(NamedTuple):
    """A hand-written test, which has a name, or some cases of the sweeps."""

    area: str
    name: str = ""
    keys: Sequence[str] = ()
    options: str = ""
    largest_group: int | None = None
    rounds: int = 1

    @property
    def title(self) -> str:
        """Also its step in the journal, and so what is barred if the machine goes down."""
        return f"testing {self.name}" if self.name else f"sweeping {self.area} built-ins"


def name_of(key: str) -> str:
    return key.partition(" ")[0]


class Outcome(NamedTuple):
    """How one run of a job ended."""

    kind: Literal[
        "passed", "skipped", "wrong", "unbuilt", "error", "crashed", "hung", "refused", "postponed"
    ]
    reason: str = ""
    wrong: Mapping[str, Mapping[str, Any]] = EMPTY  # by key or name, as in audit_tests' Mismatch
    fresh: bool = False  # whether its child had run nothing before
    steady: bool = True  # whether it ended so each time

    @property
    def failed(self) -> bool:
        return self.kind in FAILURES


def outcome_of(answer: Answer, title: str) -> Outcome:
    if not (fault := answer.result.fault):
        return Outcome(**answer.result.samples)
    reason = fault.reason.removeprefix(f"while {title}: ")
    if fault.kind in ("bug", "unsupported"):
        return Outcome("skipped", reason)
    # The specification lets a driver refuse any work for lack of resources.
    if answer.opened and fault.kind in ("refused", "error") and fault.code in faults.LACKING:
        return Outcome("refused", f"the driver lacks the resources ({reason.partition('; ')[0]})")
    if not answer.opened or faults.is_transient(fault):
        return Outcome("postponed", reason)
    return Outcome(
        "hung" if answer.hung else "crashed" if fault.kind == "crash" else "error", reason
    )
