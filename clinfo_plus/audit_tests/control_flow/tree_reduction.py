"""A search for the largest value fails when a strided loop is followed by a tree of barriers."""

import numpy as np

from clinfo_plus.audit_tests.rig import Rig

REPORTED_IN = "https://github.com/pocl/pocl/issues/1390"
RULE = (
    "OpenCL C 1.2, 6.12.8: in a loop, all work-items finish a pass up to the barrier before any "
    "goes on, and then see each other's writes."
)
SOURCE = """
kernel void largest(global const float *in, uint count, global float *out)
{
    local float cells[256];
    float best = 0;
    for (uint at = get_local_id(0); at < count; at += get_local_size(0))
        best = in[at] > best ? in[at] : best;
    cells[get_local_id(0)] = best;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint apart = 1; apart < get_local_size(0); apart *= 2) {
        size_t id = get_local_id(0), other = id + apart;
        if (other < get_local_size(0) && id % (2 * apart) == 0)
            cells[id] = cells[other] > cells[id] ? cells[other] : cells[id];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (get_local_id(0) == 0)
        *out = cells[0];
}
"""


def run(rig: Rig) -> None:
    kernel = rig.kernel(rig.build(SOURCE), "largest")
    group = rig.group(kernel, 16 if rig.slow else 256)
    for count in (group // 3 + 1, group, 3 * group + 5):
        for place in (0, count // 2, count - 1):
            data = rig.random.integers(1, 1000, count).astype(np.float32)
            data[place] = 1000
            out = rig.output(1, np.float32)
            rig.launch(kernel, (group,), (group,), rig.upload(data), np.uint32(count), out)
            what = f"the largest of {count} values, which is at index {place},"
            rig.expect(what, rig.read(out, np.float32), 1000)
