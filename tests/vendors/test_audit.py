"""Every kernel of the audit compiles for AMD's and Intel's GPUs."""

import re

import pytest

from clinfo_plus.sweeps import cases, program
from tests.support.audit_kernels import written
from tests.vendors import compilers

EVERYTHING = cases.Requirements(language="-cl-std=CL2.0")


def failures(compiler, programs):
    results = zip(programs, compiler.build([*programs.values()]), strict=True)
    return {name: r.log[-800:] for name, r in results if isinstance(r, compilers.BuildError)}


@pytest.mark.parametrize("compiler", compilers.ALL, ids=lambda compiler: compiler.name)
def test_each_hand_written_kernel_compiles(compiler):
    tests = ((name, test) for name, test in written() if hasattr(test, "SOURCE"))
    programs = {name: (test.SOURCE, getattr(test, "OPTIONS", "")) for name, test in tests}
    assert len(programs) > 40 and failures(compiler, programs) == {}


def is_unresolved_in_mesa(case):
    """Mesa 25.0 has no rounding modes between integers, which an audit finds."""
    integers = not {"float", "double"} & case.elements
    return integers and re.match(r"convert_\w+_rt.$", case.sweep.name)


@pytest.mark.parametrize(
    "compiler",
    [compilers.radeonsi("navi31"), compilers.rocm("gfx1030"), compilers.neo("skl")],
    ids=lambda compiler: compiler.name,
)
def test_each_case_of_the_sweeps_compiles(compiler):
    mesa = compiler.name.startswith("radeonsi")
    chosen = [c for c in cases.everything().values() if not (mesa and is_unresolved_in_mesa(c))]
    made = {p[0].key: program.program(p, EVERYTHING, slow=True) for p in cases.programs(chosen)}
    assert failures(compiler, {key: each[:2] for key, each in made.items()}) == {}
