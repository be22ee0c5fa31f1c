"""A product and a sum are fused into one operation although FP_CONTRACT is OFF."""

import numpy as np

from clinfo_plus.audit_tests.rig import Rig

REPORTED_IN = "https://github.com/KhronosGroup/SPIRV-LLVM-Translator/pull/83"
RULE = (
    "OpenCL C 1.2, 6.12.2.1 and 7.4: with FP_CONTRACT OFF, expressions may not be contracted, so a "
    "product is rounded to the nearest float before it is used."
)
SOURCE = """
#pragma OPENCL FP_CONTRACT OFF

kernel void unfused(global const float *a, global const float *b, global const float *c,
                    global float *out)
{
    size_t i = get_global_id(0);
    out[i] = a[i] * b[i] - c[i];
}
"""


def run(rig: Rig) -> None:
    rig.require_full_profile()
    kernel = rig.kernel(rig.build(SOURCE), "unfused")
    items = 64
    # Products of 26 bits are rounded. A fused operation gives the rounding error instead of 0.
    a, b = rig.random.integers(6000, 8000, (2, items)).astype(np.float32)
    c, out = a * b, rig.output(items, np.float32)
    rig.launch(kernel, (items,), (rig.group(kernel, 64),), *map(rig.upload, (a, b, c)), out)
    rig.expect("a * b - c", rig.read(out, np.float32), 0, a=a, b=b, c=c)
