"""A store of one or two bytes does not work, or changes the bytes next to it."""

import numpy as np
import pyopencl as cl

from clinfo_plus.audit_tests.rig import Rig, poison

REPORTED_IN = "https://github.com/kpet/clvk/issues/716"
RULE = (
    "OpenCL 1.2, E.1: since OpenCL 1.1, cl_khr_byte_addressable_store is a core feature, so a "
    "kernel can write single chars and shorts."
)
SOURCE = """
// Neighbouring work-items write to different parts of the same word.
kernel void scatter(global uchar *bytes, global ushort *shorts, global const uint *in,
                    local uchar *shared)
{
    size_t id = get_global_id(0), own = get_local_id(0);
    shared[own] = (uchar)in[id];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id % 5 != 0) {
        bytes[id] = shared[get_local_size(0) - 1 - own];
        shorts[id] = (ushort)(in[id] >> 8);
    }
}
"""
ITEMS = 128


def run(rig: Rig) -> None:
    rig.require_version(1, 1)
    kernel = rig.kernel(rig.build(SOURCE), "scatter")
    group = rig.group(kernel, 64)
    data = rig.random.integers(2**24, size=ITEMS, dtype=np.uint32)
    narrow, wide = rig.output(ITEMS, np.uint8), rig.output(ITEMS, np.uint16)
    rig.launch(kernel, (ITEMS,), (group,), narrow, wide, rig.upload(data), cl.LocalMemory(group))
    written = np.arange(ITEMS) % 5 != 0
    mirrored = data.reshape(-1, group)[:, ::-1].ravel()
    wanted = np.where(written, mirrored & 0xFF, poison(ITEMS, np.uint8))
    rig.expect("bytes[{}]", rig.read(narrow, np.uint8), wanted, written=written)
    wanted = np.where(written, data >> 8, poison(ITEMS, np.uint16))
    rig.expect("shorts[{}]", rig.read(wide, np.uint16), wanted, written=written)
