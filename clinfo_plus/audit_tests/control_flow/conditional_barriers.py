"""Nested loops fail when they have barriers under conditions that the whole group shares."""

import numpy as np

from clinfo_plus.audit_tests.rig import Rig

REPORTED_IN = "https://github.com/pocl/pocl/issues/553"
RULE = (
    "OpenCL C 1.2, 6.12.8: a barrier may be inside a condition or a loop, if all work-items of "
    "the group reach it."
)
SOURCE = """
kernel void count_passes(global uint *out, uint rows, uint columns, uint first, uint second)
{
    size_t i = get_global_id(0);
    out[i] = i;
    for (uint row = 0; row < rows; row++) {
        for (uint column = 0; column < columns; column++) {
            out[i] = 3 * out[i] + row;
            if (first)
                barrier(CLK_GLOBAL_MEM_FENCE);
            if (second)
                barrier(CLK_GLOBAL_MEM_FENCE);
            out[i] = 5 * out[i] + column;
        }
    }
    if (second)
        barrier(CLK_GLOBAL_MEM_FENCE);
}
"""
ROWS, COLUMNS = 2, 3


def run(rig: Rig) -> None:
    kernel = rig.kernel(rig.build(SOURCE), "count_passes")
    group = rig.group(kernel, 32)
    items = 2 * group
    wanted = np.arange(items, dtype=np.uint32)
    for row, column in np.ndindex(ROWS, COLUMNS):
        wanted = 5 * (3 * wanted + row) + column
    for first, second in np.ndindex(2, 2):
        out = rig.output(items, np.uint32)
        rig.launch(kernel, (items,), (group,), out, *map(np.uint32, (ROWS, COLUMNS, first, second)))
        what = f"with first = {first} and second = {second}, the result of work-item {{}}"
        rig.expect(what, rig.read(out, np.uint32), wanted)
