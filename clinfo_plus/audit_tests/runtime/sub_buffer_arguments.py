"""A kernel that is given a sub-buffer does not work on that part of the parent buffer."""

import numpy as np

from clinfo_plus.audit_tests.rig import Rig

REPORTED_IN = "https://github.com/pocl/pocl/pull/1486"
RULE = (
    "OpenCL 1.2, 5.2.1: a sub-buffer is a region of its parent, from an origin that is aligned to "
    "CL_DEVICE_MEM_BASE_ADDR_ALIGN."
)
SOURCE = """
kernel void add_from(global uint *to, global const uint *from)
{
    to[get_global_id(0)] += from[get_global_id(0)];
}
"""
ITEMS = 16


def run(rig: Rig) -> None:
    rig.require_version(1, 1)
    kernel = rig.kernel(rig.build(SOURCE), "add_from")
    step = max(rig.device.mem_base_addr_align // 8, 4 * ITEMS)
    # Two parents, since the rules on using two parts of one buffer at once are not clear.
    sums, terms = rig.random.integers(1, 2**31, size=(2, 4, step // 4), dtype=np.uint32)
    parent, other = rig.upload(sums), rig.upload(terms)
    for to, start in (1, 3), (2, 1):
        parts = parent.get_sub_region(to * step, step), other.get_sub_region(start * step, step)
        rig.launch(kernel, (ITEMS,), (rig.group(kernel, ITEMS),), *parts)
        sums[to, :ITEMS] += terms[start, :ITEMS]
        what = f"word {{}} of the parent, after a launch on a sub-buffer at byte {to * step},"
        rig.expect(what, rig.read(parent, np.uint32), sums.ravel())
