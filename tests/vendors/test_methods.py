"""The methods in standard OpenCL C compile to the instructions that they aim at."""

import re

import pytest

from clinfo_plus.device.bench import text_of
from clinfo_plus.probes.primitives import loops
from tests.vendors import compilers

CL3 = "-cl-std=CL3.0"


def method(primitive, name, language=""):
    return loops.program(primitive, name, language)


PORTABLE = [
    (method("atomic_add_float", "portable"), r"cmpswap|compare and swap|icas"),
    (method("dot4", "portable"), ""),
    (method("group_sum", "portable"), "barrier"),
]
CASES = [
    (
        compilers.rocm("gfx803"),
        [*PORTABLE, (method("atomic_add_double", "portable"), "cmpswap_x2")],
    ),
    (
        compilers.radeonsi("navi31"),
        [
            *PORTABLE,
            (method("dot4", "standard"), "v_dot4"),
            (method("group_sum", "sub_groups", CL3), "dpp"),
        ],
    ),
    (compilers.neo("skl"), [*PORTABLE, (method("group_sum", "sub_groups"), "barrier")]),
    (compilers.neo("dg2"), [(method("group_sum", "standard", CL3), "barrier")]),
]


@pytest.mark.parametrize(("compiler", "cases"), CASES, ids=[compiler.name for compiler, _ in CASES])
def test_each_method_reaches_its_instruction(compiler, cases):
    programs = [(text_of(files), options) for (files, options), _ in cases]
    for result, ((_, options), instruction) in zip(compiler.build(programs), cases, strict=True):
        assert not isinstance(result, compilers.BuildError), (options, result.log[-1500:])
        listings = [code for name in result for code in result[name] if name.startswith("use_")]
        assert listings, options
        assert all(re.search(instruction, code) for code in listings), options
