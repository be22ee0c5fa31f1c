"""A value read before a barrier is not kept when its memory is overwritten after the barrier."""

import numpy as np

from clinfo_plus.audit_tests.rig import Rig

REPORTED_IN = "https://github.com/pocl/pocl/pull/2269"
RULE = (
    "OpenCL C 1.2, 6.12.8: a barrier with a local fence puts the group's reads of local memory "
    "before it ahead of the writes after it."
)
SOURCE = """
kernel void mirror(global const uint *in, global uint *out)
{
    local uint cells[64];
    size_t id = get_local_id(0);
    cells[id] = in[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    uint opposite = cells[get_local_size(0) - 1 - id];
    barrier(CLK_LOCAL_MEM_FENCE);
    cells[id] = opposite;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = cells[id];
}
"""


def run(rig: Rig) -> None:
    kernel = rig.kernel(rig.build(SOURCE), "mirror")
    group = rig.group(kernel, 64)
    data = np.arange(2 * group, dtype=np.uint32).reshape(2, group)
    out = rig.output(data.size, np.uint32)
    rig.launch(kernel, (data.size,), (group,), rig.upload(data), out)
    rig.expect("item {} of the mirrored groups", rig.read(out, np.uint32), data[:, ::-1].ravel())
