"""A global size above 2^31 or 2^32 is accepted, but not run correctly."""

import numpy as np
import pyopencl as cl

from clinfo_plus.audit_tests.rig import Rig, Skipped

REPORTED_IN = "https://github.com/cogciprocate/ocl/issues/226"
RULE = (
    "OpenCL 1.2, 5.8: a global size may be any value of the device's size_t, which has "
    "CL_DEVICE_ADDRESS_BITS bits. Each work-item runs, with a global id of its own."
)
SOURCE = """
kernel void report_last_group(global ulong *ids, global ulong *sizes)
{
    // This is the same for a whole group, so that even a CPU passes over the others at once.
    if (get_group_id(0) + 1 != get_num_groups(0))
        return;
    ids[get_local_id(0)] = get_global_id(0);
    sizes[get_local_id(0)] = get_global_size(0);
}
"""


def run(rig: Rig) -> None:
    rig.require(rig.device.address_bits == 64, "64 address bits")
    rig.require_full_profile()
    kernel = rig.kernel(rig.build(SOURCE), "report_last_group")
    if rig.slow:
        check(rig, kernel, 64, rig.group(kernel, 16))
        raise Skipped("it needs a device that runs 2^32 work-items quickly")
    group = rig.group(kernel, 4096)
    unread = rig.output(group, np.uint64), rig.output(group, np.uint64)
    for items in 2**31 + 2 * group, 2**32 + 2 * group:
        rig.require_short(kernel, items, group, *unread)
        check(rig, kernel, items, group)


def check(rig: Rig, kernel: cl.Kernel, items: int, group: int) -> None:
    ids, sizes = rig.output(group, np.uint64), rig.output(group, np.uint64)
    try:
        rig.launch(kernel, (items,), (group,), ids, sizes)
    except cl.Error as error:  # a refusal is not a wrong answer
        if error.routine != "clEnqueueNDRangeKernel":
            raise
        raise Skipped(f"it needs a driver that accepts a global size of {items}") from error
    rig.expect("get_global_size(0)", rig.read(sizes, np.uint64), np.uint64(items))
    what = f"get_global_id(0) of work-item {{}} in the last group, at a global size of {items},"
    rig.expect(what, rig.read(ids, np.uint64), np.arange(items - group, items, dtype=np.uint64))
