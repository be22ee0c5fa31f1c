"""A loop that only some work-items enter fails after a barrier that is under a shared condition."""

import numpy as np

from clinfo_plus.audit_tests.rig import Rig

REPORTED_IN = "https://github.com/pocl/pocl/pull/2281"
RULE = (
    "OpenCL C 1.2, 6.12.8: a barrier may be inside a condition that all work-items of the group "
    "meet, and they may take different paths after it."
)
SOURCE = """
kernel void add_to_some(global const uint *in, global uint *out, uint share, uint few, uint count)
{
    local uint cells[16];
    uint id = get_local_id(0), x = in[id];
    cells[id] = x;
    if (share) {
        barrier(CLK_LOCAL_MEM_FENCE);
        x += cells[get_local_size(0) - 1 - id];
        if (id < few)
            for (uint at = 0; at < count; at++)
                x += in[at];
    }
    out[id] = x;
}
"""
COUNT = 3


def run(rig: Rig) -> None:
    kernel = rig.kernel(rig.build(SOURCE), "add_to_some")
    group = rig.group(kernel, 16)
    data = rig.random.integers(1, 1000, 16, np.uint32)
    own = data[:group]
    for share, few in ((0, 1), (1, 0), (1, 1), (1, group)):
        out = rig.output(group, np.uint32)
        scalars = map(np.uint32, (share, few, COUNT))
        rig.launch(kernel, (group,), (group,), rig.upload(data), out, *scalars)
        added = own[::-1] + np.where(np.arange(group) < few, data[:COUNT].sum(), 0)
        what = f"with share = {share} and few = {few}, the sum of work-item {{}}"
        rig.expect(what, rig.read(out, np.uint32), own + added if share else own)
