"""Vector loads and stores go wrong in a private array of odd length."""

import numpy as np

from clinfo_plus.audit_tests.rig import Rig

REPORTED_IN = "https://github.com/pocl/pocl/issues/516"
RULE = (
    "OpenCL C 1.2, 6.12.7: vloadn and vstoren work on private memory, at any address that is "
    "aligned for one element."
)
SOURCE = """
#define BYTES 255

kernel void move_bytes(global uchar *out, global const uchar *in, global const uint *starts)
{
    size_t id = get_global_id(0);
    uint start = starts[id] % 32;
    uchar row[BYTES];
    for (uint i = 0; i < BYTES; i++)
        row[i] = in[id * BYTES + i];
    // On a CPU, a barrier puts the arrays of a group side by side, and so at odd addresses.
    barrier(CLK_GLOBAL_MEM_FENCE);
    vstore3(vload3(1, row + start), 20, row + start);
    vstore4(vload4(2, row + start), 25, row + start);
    vstore16(vload16(1, row + start), 12, row + start);
    for (uint i = 0; i < BYTES; i++)
        out[id * BYTES + i] = row[i];
}
"""
BYTES = 255
MOVES = ((3, 1, 20), (4, 2, 25), (16, 1, 12))  # width, and the offsets of the load and the store


def run(rig: Rig) -> None:
    rig.require_version(1, 1)
    kernel = rig.kernel(rig.build(SOURCE), "move_bytes")
    items = 4 if rig.slow else 32
    rows = rig.random.integers(256, size=(items, BYTES), dtype=np.uint8)
    starts, out = np.arange(items, dtype=np.uint32), rig.output(rows.size, np.uint8)
    group = rig.group(kernel, items)
    rig.launch(kernel, (items,), (group,), out, rig.upload(rows), rig.upload(starts))
    found = rig.read(out, np.uint8).reshape(rows.shape)
    for start, row in enumerate(rows):
        for width, load, store in MOVES:
            row[start + width * store :][:width] = row[start + width * load :][:width]
        rig.expect(f"byte {{}} of the array, after moves from byte {start} on,", found[start], row)
