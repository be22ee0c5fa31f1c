"""A kernel fails if it has a return before a barrier, although no work-item takes that return."""

import numpy as np

from clinfo_plus.audit_tests.rig import Rig

REPORTED_IN = "https://github.com/pocl/pocl/pull/2182"
RULE = (
    "OpenCL C 1.2, 6.12.8 and 6.12.1: a barrier only needs all work-items of the group to reach "
    "it, and each keeps its own global id."
)
SOURCE = """
kernel void number(global uint *out, uint limit)
{
    if (get_local_id(0) >= limit)
        return;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = get_global_id(0) + 1;
}
"""


def run(rig: Rig) -> None:
    kernel = rig.kernel(rig.build(SOURCE), "number")
    group = rig.group(kernel, 8)
    items = 2 * group
    # The reported fault writes past the last item, so the buffer has room to spare.
    out = rig.output(2 * items, np.uint32)
    rig.launch(kernel, (items,), (group,), out, np.uint32(group))
    rig.expect("the number of work-item {}", rig.read(out, np.uint32, items), np.arange(items) + 1)
