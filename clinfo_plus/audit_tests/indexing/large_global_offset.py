"""A global offset above 2^31 or 2^32 is accepted, but gives wrong global ids."""

import numpy as np
import pyopencl as cl

from clinfo_plus.audit_tests.rig import Rig, Skipped

REPORTED_IN = "https://github.com/KhronosGroup/OpenCL-CTS/issues/2549"
RULE = (
    "OpenCL 1.2, 3.2 and 5.8: global ids start at the global offset. The sum of the offset and the "
    "size may be any value of the device's size_t, which has CL_DEVICE_ADDRESS_BITS bits."
)
SOURCE = """
kernel void report_ids(global ulong *ids, global ulong *offsets)
{
    // The place does not depend on the offset, so a wrong id cannot cause a stray store.
    size_t place = get_group_id(0) * get_local_size(0) + get_local_id(0);
    ids[place] = get_global_id(0);
    offsets[place] = get_global_offset(0);
}
"""
ITEMS = 32
OFFSETS = (2**32 + 64, 2**31 + 64, 2**32 - 16, 2**40 + 64)  # the third range crosses 2^32


def run(rig: Rig) -> None:
    rig.require(rig.device.address_bits == 64, "64 address bits")
    rig.require_version(1, 1)
    rig.require_full_profile()
    kernel = rig.kernel(rig.build(SOURCE), "report_ids")
    refused = [offset for offset in OFFSETS if not check(rig, kernel, offset)]
    if refused:
        raise Skipped(f"it needs a driver that accepts a global offset of {min(refused)}")


def check(rig: Rig, kernel: cl.Kernel, offset: int) -> bool:
    """False if the driver refuses the offset, which is not a wrong answer."""
    ids, offsets = rig.output(ITEMS, np.uint64), rig.output(ITEMS, np.uint64)
    try:
        rig.launch(kernel, (ITEMS,), (rig.group(kernel, 16),), ids, offsets, offset=(offset,))
    except cl.Error as error:
        if error.routine != "clEnqueueNDRangeKernel":
            raise
        return False
    wanted = np.arange(offset, offset + ITEMS, dtype=np.uint64)
    what = f"get_global_id(0) of work-item {{}}, at an offset of {offset},"
    rig.expect(what, rig.read(ids, np.uint64), wanted)
    rig.expect("get_global_offset(0)", rig.read(offsets, np.uint64), wanted[0])
    return True
