"""An asynchronous copy between global and local memory does not deliver its data."""

import numpy as np

from clinfo_plus.audit_tests.rig import Rig, poison

REPORTED_IN = "https://github.com/pocl/pocl/pull/657"
RULE = (
    "OpenCL C 1.2, 6.12.10: async_work_group_copy copies the given number of elements, and is "
    "complete when wait_group_events returns. Several copies may share an event."
)
SOURCE = """
#define ROW 100

kernel void reverse_rows(global uint *out, global const uint *in, uint count)
{
    local uint given[ROW], reversed[ROW];
    size_t row = get_group_id(0) * ROW;
    count %= ROW;
    event_t event = async_work_group_copy(given, in + row, 7, 0);
    event = async_work_group_copy(given + 7, in + row + 7, count - 7, event);
    wait_group_events(1, &event);
    for (uint i = get_local_id(0); i < count; i += get_local_size(0))
        reversed[i] = given[count - 1 - i];
    barrier(CLK_LOCAL_MEM_FENCE);
    event = async_work_group_copy(out + row, reversed, count, 0);
    wait_group_events(1, &event);
}
"""
ROWS, ROW, COUNT = 3, 100, 93  # the group size does not divide the count


def run(rig: Rig) -> None:
    kernel = rig.kernel(rig.build(SOURCE), "reverse_rows")
    group = rig.group(kernel, 64)
    data = rig.random.integers(2**32, size=(ROWS, ROW), dtype=np.uint32)
    out = rig.output(data.size, np.uint32)
    rig.launch(kernel, (ROWS * group,), (group,), out, rig.upload(data), np.uint32(COUNT))
    wanted = poison(data.size, np.uint32).reshape(data.shape)
    wanted[:, :COUNT] = data[:, :COUNT][:, ::-1]
    what = f"word {{}}, after copies of {COUNT} words in each row of {ROW},"
    rig.expect(what, rig.read(out, np.uint32), wanted.ravel())
