"""A kernel fails when its bounds check is written as -1 * id + last >= 0."""

import numpy as np

from clinfo_plus.audit_tests.rig import Rig, poison

REPORTED_IN = "https://github.com/intel/llvm/issues/2038"
RULE = (
    "C99 6.8.4.1, which OpenCL C adopts: the body of an if runs exactly when its condition is true."
)
SOURCE = """
kernel void copy_rows(global const int *in, global int *out, int last)
{
    int row = get_group_id(0), id = get_local_id(0);
    if (-1 * id + last >= 0)
        out[(last + 1) * row + id] = in[(last + 1) * row + id];
}
"""
ROWS = 3


def run(rig: Rig) -> None:
    kernel = rig.kernel(rig.build(SOURCE), "copy_rows")
    group = rig.group(kernel, 16)
    # Even if every work-item gets through, it stays within the buffers.
    data = np.arange(ROWS * group, dtype=np.int32)
    for last in range(-1, group):
        out = rig.output(data.size, np.int32)
        rig.launch(kernel, (data.size,), (group,), rig.upload(data), out, np.int32(last))
        wanted = np.where(data < ROWS * (last + 1), data, poison(data.size, np.int32))
        rig.expect(f"with last = {last}, item {{}}", rig.read(out, np.int32), wanted)
