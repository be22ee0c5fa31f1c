"""Every case of the sweeps, which is one row at one width, and what a device must give for it."""

import functools
import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from clinfo_plus.audit_tests.rig import Array
from clinfo_plus.sweeps import allowed, conversion, floating, integer, memory, values
from clinfo_plus.sweeps.allowed import Allowed
from clinfo_plus.sweeps.table import Operand, Sweep

TABLES = {"memory": memory, "math": floating, "integer": integer, "conversion": conversion}
# Each program has a fixed cost, but there must be enough of them for all cores.
PROGRAM_COST = 3000


class Requirements(NamedTuple):
    """What the specification asks of one device."""

    version: tuple[int, int] = (3, 0)
    language: str | None = "-cl-std=CL3.0"  # the option for OpenCL C 2.0 or later, if it has one
    elements: Sequence[str] = ("long", "ulong", "double", "half")  # its optional types
    denormals: bool = True  # in floats
    embedded: bool = False


class Case(NamedTuple):
    area: str
    sweep: Sweep
    width: int
    arguments: Sequence[Operand]
    result: Operand

    @property
    def label(self) -> str:
        """Its types, for people."""
        names = [*map(str, self.arguments)]
        types = names[0] if len(set(names)) == 1 else f"({', '.join(names)})"
        return f"{types} {self.sweep.variant}".strip()

    @property
    def key(self) -> str:
        return f"{self.sweep.name} {self.label}"

    @property
    def cost(self) -> int:
        return self.sweep.cost * self.width

    @property
    def elements(self) -> set[str]:
        """The types that it computes with. Loads and stores of halves need no such type."""
        named = {operand.element for operand in (*self.arguments, self.result)}
        return named - {"half"} if self.area == "conversion" else named

    def lack(self, device: Requirements) -> str | None:
        """What it needs and the device does not have."""
        optional = self.elements & {*Requirements().elements}
        if lacking := sorted(optional - {*device.elements}):
            return f"the type {lacking[0]}"
        if device.embedded and self.sweep.full_profile:
            return "the full profile"
        if device.version < self.sweep.since or (self.sweep.language and not device.language):
            return "OpenCL {}.{}".format(*self.sweep.since)
        return None


@functools.cache
def everything() -> dict[str, Case]:
    cases = (
        Case(
            area,
            sweep,
            width,
            [Operand.of(each, width) for each in sweep.arguments],
            Operand.of(sweep.result, width),
        )
        for area, table in TABLES.items()
        for sweep in table.sweeps()
        for width in sweep.widths
    )
    return {case.key: case for case in cases}


def programs(cases: Sequence[Case]) -> Iterator[list[Case]]:
    """The cases, in their order, in sets of a size that compiles well."""

    def kind(case: Case) -> object:
        return case.area, case.sweep.name == memory.CONTROL, "half" in case.elements

    ordered = sorted(cases, key=lambda case: case.sweep.language)
    for _, alike in itertools.groupby(ordered, lambda case: (kind(case), case.sweep.language)):
        program, cost = list[Case](), 0
        for case in alike:
            if cost > PROGRAM_COST and case.sweep.name != program[-1].sweep.name:
                yield program
                program, cost = [], 0
            program.append(case)
            cost += case.cost
        yield program


class Data(NamedTuple):
    """Each array has a row for each work-item."""

    arguments: Sequence[Array]
    allowed: Allowed


def data(cases: Sequence[Case], device: Requirements, *, slow: bool) -> Iterator[Data]:
    """A reference that works lane by lane is computed once for all widths."""
    for _, group in itertools.groupby(cases, lambda case: id(case.sweep)):
        first, *_ = alike = [*group]
        inputs = _inputs(first, values.CASES_IF_SLOW if slow else values.CASES)
        if all(each.endswith("n") for each in (*first.sweep.arguments, first.sweep.result)):
            flat = allowed_for(first, [each[:, None] for each in inputs], device)
            for case in alike:
                shape = -1, case.width
                ends = Allowed(*(each.reshape(shape) for each in flat))
                yield Data([each.reshape(shape) for each in inputs], ends)
            continue
        for case in alike:
            pairs = zip(inputs, case.arguments, strict=True)
            arguments = [each.reshape(-1, case.width)[:, : kind.lanes] for each, kind in pairs]
            yield Data(arguments, allowed_for(case, arguments, device))


@np.errstate(all="ignore")
def _inputs(case: Case, count: int) -> Sequence[Array]:
    sweep = case.sweep
    inputs: Sequence[Array] = values.usual(tuple(each.element for each in case.arguments))
    inputs = sweep.inputs(*inputs) if sweep.inputs else inputs
    chosen = np.flatnonzero(sweep.domain(*inputs)) if sweep.domain else np.arange(count)
    return [each[np.resize(chosen, count)] for each in inputs]


@np.errstate(all="ignore")
def allowed_for(case: Case, arguments: Sequence[Array], device: Requirements) -> Allowed:
    found = Allowed.of(case.sweep.reference(*arguments), case.result.dtype)
    if case.sweep.flushes or not device.denormals:
        found = allowed.flushing(found, arguments, np.float32)
    return allowed.embedded(found, arguments) if device.embedded else found
