"""Local arrays and local arguments of one kernel do not each get memory of their own."""

import numpy as np
import pyopencl as cl

from clinfo_plus.audit_tests.rig import Rig

REPORTED_IN = "https://github.com/KhronosGroup/OpenCL-CTS/issues/1208"
RULE = (
    "OpenCL 1.2, 5.7.2, and OpenCL C 1.2, 6.5.2: each local argument is a buffer of the size "
    "given to clSetKernelArg, and each local variable is an object of its own."
)
SOURCE = """
kernel void fill_four(global uint *out, local uint *first_argument, local uint *second_argument)
{
    local uint first_array[16], second_array[16];
    uint own = get_local_id(0), size = get_local_size(0), other = size - 1 - own;
    first_array[own] = 100 + own;
    second_array[own] = 200 + own;
    first_argument[own] = 300 + own;
    second_argument[own] = 400 + own;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[other] = first_array[other];
    out[size + other] = second_array[other];
    out[2 * size + other] = first_argument[other];
    out[3 * size + other] = second_argument[other];
}
"""
BASES = {"first_array": 100, "second_array": 200, "first_argument": 300, "second_argument": 400}


def run(rig: Rig) -> None:
    kernel = rig.kernel(rig.build(SOURCE), "fill_four")
    group = rig.group(kernel, 16)
    out, shared = rig.output(len(BASES) * group, np.uint32), cl.LocalMemory(4 * group)
    rig.launch(kernel, (group,), (group,), out, shared, shared)
    for name, found in zip(BASES, rig.read(out, np.uint32).reshape(-1, group), strict=True):
        rig.expect(f"{name}[{{}}]", found, BASES[name] + np.arange(group))
