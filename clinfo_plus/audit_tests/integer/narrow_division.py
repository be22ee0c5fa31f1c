"""Division is wrong for integers that the compiler knows to fit in 24 bits."""

import numpy as np

from clinfo_plus.audit_tests.rig import Rig

REPORTED_IN = "https://github.com/llvm/llvm-project/pull/201186"
RULE = (
    "C99 6.5.5, which OpenCL C adopts: integer division drops the fraction, and (a / b) * b + a % "
    "b equals a."
)
SOURCE = """
/* The masks invite the compiler to divide with floats, whose reciprocal may be inexact. */
kernel void divide(global const uint *a, global const uint *b, global uint *out)
{
    size_t i = get_global_id(0);
    uint x = a[i] & 0xffffff, y = b[i] & 0xffffff;
    out[2 * i] = x / y;
    out[2 * i + 1] = x % y;
}
"""


def run(rig: Rig) -> None:
    kernel = rig.kernel(rig.build(SOURCE), "divide")
    items = 64 if rig.slow else 16384
    b = (2 ** rig.random.uniform(0, 24, items)).astype(np.uint32)
    # Rounding matters most at a large multiple of the divisor, and just below it.
    a = ((2**24 - 1) // b * b - np.arange(items) % 2).astype(np.uint32)
    out = rig.output(2 * items, np.uint32)
    rig.launch(kernel, (items,), (rig.group(kernel, 64),), rig.upload(a), rig.upload(b), out)
    found = rig.read(out, np.uint32).reshape(items, 2)
    rig.expect("a / b", found[:, 0], a // b, a=a, b=b)
    rig.expect("a % b", found[:, 1], a % b, a=a, b=b)
