"""An asynchronous copy with a stride does not move the right elements."""

import numpy as np

from clinfo_plus.audit_tests.rig import Rig, poison

REPORTED_IN = "https://github.com/google/clspv/issues/1127"
RULE = (
    "OpenCL C 1.2, 6.12.10: the stride of async_work_group_strided_copy counts elements, and "
    "applies to the side that is in global memory."
)
SOURCE = """
#define COUNT 37

kernel void restride(global ushort *out, global const ushort *in, uint gather, uint scatter)
{
    local ushort packed[COUNT];
    size_t first = get_group_id(0) * COUNT;
    event_t event = async_work_group_strided_copy(packed, in + first * gather, COUNT, gather, 0);
    wait_group_events(1, &event);
    barrier(CLK_LOCAL_MEM_FENCE);
    event = async_work_group_strided_copy(out + first * scatter, packed, COUNT, scatter, 0);
    wait_group_events(1, &event);
}
"""
GROUPS, COUNT, GATHER, SCATTER = 2, 37, 3, 5


def run(rig: Rig) -> None:
    rig.require_version(1, 1)
    kernel = rig.kernel(rig.build(SOURCE), "restride")
    group = rig.group(kernel, 16)
    data = rig.random.integers(2**16, size=GROUPS * COUNT * GATHER, dtype=np.uint16)
    wanted = poison(GROUPS * COUNT * SCATTER, np.uint16)
    out, strides = rig.upload(wanted), (np.uint32(GATHER), np.uint32(SCATTER))
    rig.launch(kernel, (GROUPS * group,), (group,), out, rig.upload(data), *strides)
    wanted[::SCATTER] = data[::GATHER]
    what = f"element {{}}, after a copy from a stride of {GATHER} to one of {SCATTER},"
    rig.expect(what, rig.read(out, np.uint16), wanted)
