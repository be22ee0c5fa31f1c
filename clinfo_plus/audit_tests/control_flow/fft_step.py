"""An FFT step, p + w*r and p - w*r, fails when it is done before and after a barrier."""

import numpy as np

from clinfo_plus.audit_tests.rig import Rig

REPORTED_IN = "https://github.com/intel/llvm/issues/23220"
RULE = (
    "OpenCL C 1.2, 6.5.4 and 7.4: private variables belong to one work-item, and sums and "
    "products of floats are exact when the result fits in a float."
)
SOURCE = """
kernel void two_steps(global const float *in, global float *out)
{
    size_t i = get_global_id(0);
    float p = in[3 * i], r = in[3 * i + 1], w = in[3 * i + 2];
    float old = p;
    p = old + w * r;
    r = old - w * r;
    barrier(CLK_LOCAL_MEM_FENCE);
    old = p;
    p = old + w * r;
    r = old - w * r;
    out[2 * i] = p;
    out[2 * i + 1] = r;
}
"""


def run(rig: Rig) -> None:
    kernel = rig.kernel(rig.build(SOURCE), "two_steps")
    group = rig.group(kernel, 64)
    items = 2 * group
    # Small whole numbers give exact results, whether or not the operations are fused.
    data = rig.random.integers(1, 100, (items, 3)).astype(np.float32)
    out = rig.output(2 * items, np.float32)
    rig.launch(kernel, (items,), (group,), rig.upload(data), out)
    found = rig.read(out, np.float32).reshape(items, 2)
    p, r, w = data.T
    a, b = p + w * r, p - w * r
    rig.expect("the last p of work-item {}", found[:, 0], a + w * b, p=p, r=r, w=w)
    rig.expect("the last r of work-item {}", found[:, 1], a - w * b, p=p, r=r, w=w)
