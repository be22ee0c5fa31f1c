"""A sum of products of bytes, as in 8-bit matrix multiplication, is wrong."""

import numpy as np

from clinfo_plus.audit_tests.rig import Rig

REPORTED_IN = "https://github.com/llvm/llvm-project/issues/112941"
RULE = (
    "C99 6.3.1.1, which OpenCL C adopts: a char is widened to an int of the same value before it "
    "is multiplied."
)
SOURCE = """
/* Compilers gather such bytes for a dot-product instruction. Here they are in different words. */
kernel void multiply(global const char8 *a, global const char16 *b, global int *out)
{
    size_t i = get_global_id(0);
    char8 x = a[i];
    char16 y = b[i];
    out[2 * i] = x.s0 * y.s0 + x.s1 * y.s2 + x.s2 * y.s4 + x.s3 * y.s6
               + x.s4 * y.s8 + x.s5 * y.sa + x.s6 * y.sc + x.s7 * y.se;
    out[2 * i + 1] = x.s0 * y.s1 + x.s1 * y.s3 + x.s2 * y.s5 + x.s3 * y.s7
                   + x.s4 * y.s9 + x.s5 * y.sb + x.s6 * y.sd + x.s7 * y.sf;
}
"""


def run(rig: Rig) -> None:
    kernel = rig.kernel(rig.build(SOURCE), "multiply")
    items = 64
    a = rig.random.integers(-128, 128, (items, 1, 8), np.int8)
    b = rig.random.integers(-128, 128, (items, 8, 2), np.int8)
    a[0], b[0] = -128, -128  # even two such products overflow 16 bits
    out = rig.output(2 * items, np.int32)
    rig.launch(kernel, (items,), (rig.group(kernel, 64),), rig.upload(a), rig.upload(b), out)
    rig.expect("sum {}", rig.read(out, np.int32), (a.astype(np.int32) @ b).ravel())
