"""A kernel fails when it uses two shifts to rotate a constant by a variable count."""

import numpy as np

from clinfo_plus.audit_tests.rig import Rig

REPORTED_IN = "https://github.com/intel/intel-graphics-compiler/issues/211"
RULE = (
    "OpenCL C 1.2, 6.3.j: a shift of a uint uses the low 5 bits of the count, and fills with zeros."
)
SOURCE = """
/* Compilers turn this into the rotate instruction, and may then narrow the constant to 16 bits. */
uint turn(uint x, uint count)
{
    return x << (count & 31) | x >> (-count & 31);
}

kernel void turn_constants(global const uint *counts, global uint *out)
{
    size_t i = get_global_id(0);
    out[3 * i] = turn(1, counts[i]);
    out[3 * i + 1] = turn(0x8001, counts[i]);
    out[3 * i + 2] = turn(0xfffffffe, counts[i]);
}
"""
CONSTANTS = (1, 0x8001, 0xFFFFFFFE)


def run(rig: Rig) -> None:
    kernel = rig.kernel(rig.build(SOURCE), "turn_constants")
    counts = np.arange(64, dtype=np.uint32)
    out = rig.output(3 * counts.size, np.uint32)
    rig.launch(kernel, counts.shape, (rig.group(kernel, 64),), rig.upload(counts), out)
    for x, found in zip(CONSTANTS, rig.read(out, np.uint32).reshape(-1, 3).T, strict=True):
        wanted = [(x << n % 32 | x >> -n % 32) % 2**32 for n in counts.tolist()]
        rig.expect(f"{x} rotated left", found, wanted, count=counts)
