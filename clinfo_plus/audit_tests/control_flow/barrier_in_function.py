"""A call to a function with a barrier fails between two branches on the same local id."""

import numpy as np

from clinfo_plus.audit_tests.rig import Rig

REPORTED_IN = "https://github.com/pocl/pocl/issues/548"
RULE = (
    "OpenCL C 1.2, 6.12.8: all work-items of a group wait at a barrier, and then see what the "
    "others wrote before it."
)
SOURCE = """
void wait_for_group(void)
{
    barrier(CLK_LOCAL_MEM_FENCE);
}

kernel void share(global const uint *in, global uint *out, global uint *firsts)
{
    local uint first;
    uint id = get_local_id(0);
    size_t start = get_group_id(0) * get_local_size(0);
    if (id == 0)
        first = in[start];
    wait_for_group();
    out[start + id] = first + id;
    if (id == 0)
        firsts[get_group_id(0)] = first;
}
"""
GROUPS = 2


def run(rig: Rig) -> None:
    kernel = rig.kernel(rig.build(SOURCE), "share")
    group = rig.group(kernel, 128)
    data = rig.random.integers(0, 10**6, (GROUPS, group), np.uint32)
    out, firsts = rig.output(data.size, np.uint32), rig.output(GROUPS, np.uint32)
    rig.launch(kernel, (data.size,), (group,), rig.upload(data), out, firsts)
    wanted = (data[:, :1] + np.arange(group)).ravel()
    rig.expect("the result of work-item {}", rig.read(out, np.uint32), wanted)
    rig.expect("the value that group {} shared", rig.read(firsts, np.uint32), data[:, 0])
