"""Kahan summation loses its correction, although no option allows fast math."""

import numpy as np

from clinfo_plus.audit_tests.rig import Rig

REPORTED_IN = "https://github.com/pocl/pocl/issues/680"
RULE = (
    "OpenCL C 1.2, 7.1 and 7.4, and C99 5.1.2.3: each sum of floats is rounded to the nearest "
    "float, and sums may not be regrouped."
)
SOURCE = """
#pragma OPENCL FP_CONTRACT OFF

kernel void add_up(global const float *in, global float *out, uint count)
{
    size_t i = get_global_id(0);
    float sum = 0, excess = 0;
    for (uint at = 0; at < count; at++) {
        float term = in[at * get_global_size(0) + i] - excess;
        float next = sum + term;
        float added = next - sum;
        excess = added - term;
        sum = next;
    }
    out[2 * i] = sum;
    out[2 * i + 1] = excess;
}
"""
ITEMS, COUNT = 64, 20


def run(rig: Rig) -> None:
    rig.require_full_profile()
    kernel = rig.kernel(rig.build(SOURCE), "add_up")
    # Whole numbers never lead to denormals, which a device may flush to zero.
    data = rig.random.integers(1, 100, (COUNT, ITEMS)).astype(np.float32)
    data[0] = 2**30
    out = rig.output(2 * ITEMS, np.float32)
    rig.launch(kernel, (ITEMS,), (rig.group(kernel, 64),), rig.upload(data), out, np.uint32(COUNT))
    total = excess = np.zeros(ITEMS, np.float32)
    for row in data:
        term = row - excess
        total, excess = total + term, (total + term - total) - term
    found = rig.read(out, np.float32).reshape(ITEMS, 2)
    rig.expect("the correction of work-item {}", found[:, 1], excess)
    rig.expect("the sum of work-item {}", found[:, 0], total)
