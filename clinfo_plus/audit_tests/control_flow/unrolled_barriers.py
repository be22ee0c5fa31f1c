"""A short loop with a barrier fails when parts of a large group take turns in it."""

import numpy as np

from clinfo_plus.audit_tests.rig import Rig

REPORTED_IN = "https://github.com/ROCm/hcc/issues/901"
RULE = (
    "OpenCL C 1.2, 6.12.8: in a loop, all work-items finish a pass up to the barrier before any "
    "goes on, and then see each other's writes."
)
SOURCE = """
kernel void take_turns(global const uint *in, global uint *out, uint width)
{
    local uint cells[8];
    uint id = get_local_id(0), team = id / width, seen = 0;
    for (uint turn = 0; turn < 8; turn++) {
        if (team == turn && id % width == 0)
            cells[turn] = in[turn];
        barrier(CLK_LOCAL_MEM_FENCE);
        if (team == turn)
            seen += cells[turn];
    }
    out[id] = seen;
}
"""
TURNS = 8


def run(rig: Rig) -> None:
    kernel = rig.kernel(rig.build(SOURCE), "take_turns")
    # The reported fault needs more than 256 work-items.
    group = rig.group(kernel, 16 if rig.slow else 512)
    width = max(group // TURNS, 1)
    data, out = rig.random.integers(1, 1000, TURNS, np.uint32), rig.output(group, np.uint32)
    rig.launch(kernel, (group,), (group,), rig.upload(data), out, np.uint32(width))
    wanted = data[np.arange(group) // width]
    rig.expect("the value that work-item {} saw", rig.read(out, np.uint32), wanted)
