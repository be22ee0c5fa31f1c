"""The methods for hardware that we lack compile to the instructions that they aim at."""

import re

import pytest

from clinfo_plus.probes.peak.forms import Matrix
from clinfo_plus.probes.primitives import loops
from tests.vendors import compilers
from tests.vendors.test_machine_code import FILES, source

CL3 = "-cl-std=CL3.0"
# The driver defines each extension that it lists. This offline compiler misses one.
XMX = "-Dcl_intel_subgroup_matrix_multiply_accumulate"


def method(primitive, name, language=""):
    return loops.program(primitive, name, language)


PORTABLE = [
    (method("atomic_add_float", "portable"), r"cmpswap|compare and swap|icas"),
    (method("dot4", "portable"), ""),
    (method("group_sum", "portable"), "barrier"),
]
CASES = [
    (compilers.rocm("gfx803"), [*PORTABLE, (method("group_sum", "amdgcn"), "ds_swizzle")]),
    (
        compilers.rocm("gfx90a"),
        [
            ((FILES["language"], "-DASSEMBLY"), "v_mul_lo_u32"),
            (method("atomic_add_float", "amdgcn"), "global_atomic_add_f32"),
            (method("atomic_add_double", "amdgcn"), "global_atomic_add_f64"),
            (method("atomic_add_double", "portable"), "cmpswap_x2"),
            (method("dot4", "amdgcn"), "v_dot4c?_i32_i8"),
            (Matrix("MFMA").program, "v_mfma_f32_16x16x16f16"),
        ],
    ),
    (
        compilers.rocm("gfx1100"),
        [
            (method("dot4", "amdgcn_gfx11"), "v_dot4_i32_iu8"),
            (Matrix("WMMA").program, "v_wmma_f32"),
        ],
    ),
    (
        compilers.radeonsi("navi31"),
        [
            *PORTABLE,
            (method("dot4", "standard"), "v_dot4"),
            (method("group_sum", "sub_groups", CL3), "dpp"),
        ],
    ),
    (compilers.ocloc("skl"), [*PORTABLE, (method("group_sum", "sub_groups"), "barrier")]),
    (
        compilers.ocloc("dg2"),
        [
            (method("atomic_add_float", "intel"), "fadd|float"),
            (method("dot4", "intel"), "dp4a"),
            (method("group_sum", "standard", CL3), "barrier"),
            ((Matrix("XMX_8").program[0], f"-DXMX_8 {XMX}"), "dpas"),
        ],
    ),
]


@pytest.mark.parametrize(("compiler", "cases"), CASES, ids=[compiler.name for compiler, _ in CASES])
def test_each_method_reaches_its_instruction(compiler, cases):
    programs = [
        (source(*(f if isinstance(f, tuple) else [f])), options) for (f, options), _ in cases
    ]
    for result, ((_, options), instruction) in zip(compiler.build(programs), cases, strict=True):
        assert not isinstance(result, compilers.BuildError), (options, result.log[-1500:])
        listings = [
            code for name in result for code in result[name] if name.startswith(("use_", "mul"))
        ]
        assert listings, options
        assert all(re.search(instruction, code) for code in listings), options
