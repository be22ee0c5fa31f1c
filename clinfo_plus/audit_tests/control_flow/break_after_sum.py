"""A loop fails when a whole group of odd width leaves it by a break after a barrier."""

import numpy as np

from clinfo_plus.audit_tests.rig import Rig

REPORTED_IN = "no public report; first seen with clinfo-plus on Mesa 22.3's llvmpipe"
RULE = (
    "OpenCL C 1.2, 6.12.8: a barrier may be inside a loop, if all work-items of the group reach "
    "it in every pass."
)
SOURCE = """
kernel void grow(global const uint *in, global uint *out, uint goal, uint most)
{
    local uint cells[16];
    uint id = get_local_id(0), x = in[id], passes = 0;
    for (; passes < most; passes++) {
        cells[id] = x;
        barrier(CLK_LOCAL_MEM_FENCE);
        uint sum = 0;
        for (uint at = 0; at < get_local_size(0); at++)
            sum += cells[at];
        barrier(CLK_LOCAL_MEM_FENCE);
        if (sum > goal)
            break;
        x *= 2;
    }
    out[2 * id] = passes;
    out[2 * id + 1] = x;
}
"""
GOAL, MOST = 10_000, 20


def run(rig: Rig) -> None:
    kernel = rig.kernel(rig.build(SOURCE), "grow")
    # This leaves the last SIMD group partly empty. Its idle lanes must not keep the loop going.
    group = min(13, rig.limit(kernel))
    data, out = rig.random.integers(1, 100, group, np.uint32), rig.output(2 * group, np.uint32)
    rig.launch(kernel, (group,), (group,), rig.upload(data), out, np.uint32(GOAL), np.uint32(MOST))
    found = rig.read(out, np.uint32).reshape(group, 2)
    passes = next(n for n in range(MOST) if (data << n).sum() > GOAL)
    rig.expect("the number of passes of work-item {}", found[:, 0], passes)
    rig.expect("the last value of work-item {}", found[:, 1], data << passes, x=data)
