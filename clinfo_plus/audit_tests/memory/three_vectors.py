"""Vectors of three components do not work as kernel arguments or in arrays."""

import numpy as np

from clinfo_plus.audit_tests.rig import Rig

REPORTED_IN = "https://github.com/kpet/clvk/pull/360"
RULE = (
    "OpenCL C 1.2, 6.1.5: a vector of three components has the size and the alignment of one with "
    "four. That is also its size for clSetKernelArg."
)
SOURCE = """
kernel void add_triples(uchar3 narrow, uint3 wide, uint after,
                        global uint3 *out, global const ushort3 *in)
{
    size_t id = get_global_id(0);
    ushort3 own = in[id];
    out[id] = wide + after + (uint3)(own.x + narrow.x, own.y + narrow.y, own.z + narrow.z);
}
"""
ITEMS, AFTER = 16, 7_000_000


def run(rig: Rig) -> None:
    rig.require_version(1, 1)
    kernel = rig.kernel(rig.build(SOURCE), "add_triples")
    narrow = np.array([1, 20, 200, 99], np.uint8)
    wide = np.array([100_000, 200_000, 300_000, 999_999], np.uint32)
    data = rig.random.integers(2**16, size=(ITEMS, 4), dtype=np.uint16)
    out, group = rig.output(data.size, np.uint32), rig.group(kernel, ITEMS)
    by_value = narrow.tobytes(), wide.tobytes(), np.uint32(AFTER)
    rig.launch(kernel, (ITEMS,), (group,), *by_value, out, rig.upload(data))
    found, wanted = rig.read(out, np.uint32).reshape(data.shape), wide + AFTER + data + narrow
    for at, name in enumerate("xyz"):  # a store may put anything in the fourth place
        rig.expect(f"out[{{}}].{name}", found[:, at], wanted[:, at], input=data[:, at])
