"""A constant table at program scope cannot be read correctly."""

import numpy as np

from clinfo_plus.audit_tests.rig import Rig

REPORTED_IN = "https://github.com/google/clspv/issues/2"
RULE = (
    "OpenCL C 1.2, 6.5.3: a variable at program scope is in constant memory, holds the value of "
    "its initializer, and can be read by every work-item."
)
SOURCE = """
typedef struct { uchar tag; uint grid[2][2]; short delta; } Entry;

constant uchar BYTES[5] = {3, 250, 17, 128, 99};
constant uint4 VECTORS[2] = {(uint4)(1, 2, 3, 4), (uint4)(5, 6, 7, 8)};
constant Entry ENTRIES[3] = {
    {11, {{21, 22}, {23, 24}}, -31},
    {12, {{25, 26}, {27, 28}}, -32},
    {13, {{29}}, -33},
};

uint cell(constant Entry *entry, uint at)
{
    return entry->grid[at / 2][at % 2];
}

kernel void look_up(global int *out, global const uint *keys)
{
    uint key = keys[get_global_id(0)];
    out += get_global_id(0) * 5;
    out[0] = BYTES[key % 5];
    out[1] = VECTORS[key % 2].z;
    out[2] = ENTRIES[key % 3].tag;
    out[3] = cell(ENTRIES + key % 3, key % 4);
    out[4] = ENTRIES[key % 3].delta;
}
"""
BYTES = np.array([3, 250, 17, 128, 99])
GRIDS = np.array([[21, 22, 23, 24], [25, 26, 27, 28], [29, 0, 0, 0]])
ITEMS = 16


def run(rig: Rig) -> None:
    kernel, out = rig.kernel(rig.build(SOURCE), "look_up"), rig.output(ITEMS * 5, np.int32)
    keys = rig.random.permutation(ITEMS)
    group = rig.group(kernel, ITEMS)
    rig.launch(kernel, (ITEMS,), (group,), out, rig.upload(keys.astype(np.uint32)))
    wanted = {
        "BYTES[key % 5]": BYTES[keys % 5],
        "VECTORS[key % 2].z": 3 + keys % 2 * 4,
        "ENTRIES[key % 3].tag": 11 + keys % 3,
        "cell(ENTRIES + key % 3, key % 4)": GRIDS[keys % 3, keys % 4],
        "ENTRIES[key % 3].delta": -31 - keys % 3,
    }
    for name, found in zip(wanted, rig.read(out, np.int32).reshape(ITEMS, 5).T, strict=True):
        rig.expect(name, found, wanted[name], key=keys)
