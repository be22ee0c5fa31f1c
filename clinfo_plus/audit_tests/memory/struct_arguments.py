"""A struct that is passed by value does not reach the kernel intact."""

import struct

import numpy as np

from clinfo_plus.audit_tests.rig import Rig

REPORTED_IN = "https://github.com/pocl/pocl/issues/1"
RULE = (
    "OpenCL 1.2, 5.7.2, and OpenCL C 1.2, 6.9: a kernel argument may be a struct, and the kernel "
    "gets a copy of the bytes given to clSetKernelArg."
)
SOURCE = """
// A CPU's calling convention would pack the first, split the second and put the third in memory.
typedef struct { uchar a, b; ushort c; } Small;
typedef struct { float a, b; uint c, d; } Mixed;
typedef struct { uint words[9]; } Large;

kernel void unpack(Small small, uchar between, Mixed mixed, Large large, global uint *out)
{
    out[0] = small.a;
    out[1] = small.b;
    out[2] = small.c;
    out[3] = between;
    out[4] = (uint)mixed.a;
    out[5] = (uint)mixed.b;
    out[6] = mixed.c;
    out[7] = mixed.d;
    for (uint i = 0; i < 9; i++)
        out[8 + i] = large.words[i];
}
"""
NAMES = (
    *("small.a", "small.b", "small.c", "between", "mixed.a", "mixed.b", "mixed.c", "mixed.d"),
    *(f"large.words[{i}]" for i in range(9)),
)


def run(rig: Rig) -> None:
    rig.require_version(1, 1)
    kernel = rig.kernel(rig.build(SOURCE), "unpack")
    values = [201, 202, 60003, 204, *range(100_005, 100_018)]
    # No member needs padding, so the host and the device agree on the layouts.
    small, mixed = struct.pack("=BBH", *values[:3]), struct.pack("=ffII", *values[4:8])
    large, out = struct.pack("=9I", *values[8:]), rig.output(len(NAMES), np.uint32)
    rig.launch(kernel, (1,), (1,), small, np.uint8(values[3]), mixed, large, out)
    for name, found, wanted in zip(NAMES, rig.read(out, np.uint32), values, strict=True):
        rig.expect(name, found, wanted)
