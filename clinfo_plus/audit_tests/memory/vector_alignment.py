"""A vector in a struct is not aligned to its size, so the host sees another layout."""

import numpy as np

from clinfo_plus.audit_tests.rig import Rig

REPORTED_IN = "https://github.com/pocl/pocl/issues/2174"
RULE = "OpenCL C 1.2, 6.1.5: a vector in memory is always aligned to its size in bytes."
SOURCE = """
#define MEMBER(type) struct { char before; type value; } of_##type
#define OFFSET(type) \\
    (uint)((global char *)&all->of_##type.value - (global char *)&all->of_##type)

typedef struct {
    MEMBER(char2); MEMBER(short4); MEMBER(float4); MEMBER(short16); MEMBER(float8); MEMBER(int16);
} All;

kernel void find_offsets(global uint *out, global All *all)
{
    out[0] = OFFSET(char2);
    out[1] = OFFSET(short4);
    out[2] = OFFSET(float4);
    out[3] = OFFSET(short16);
    out[4] = OFFSET(float8);
    out[5] = OFFSET(int16);
}
"""
SIZES = {"char2": 2, "short4": 8, "float4": 16, "short16": 32, "float8": 32, "int16": 64}


def run(rig: Rig) -> None:
    kernel, out = rig.kernel(rig.build(SOURCE), "find_offsets"), rig.output(len(SIZES), np.uint32)
    rig.launch(kernel, (1,), (1,), out, rig.output(1024, np.uint8))
    for (name, size), offset in zip(SIZES.items(), rig.read(out, np.uint32), strict=True):
        rig.expect(f"the offset of a {name} after a char, modulo {size},", offset % size, 0)
