"""A kernel's printf does not print numbers, strings or percent signs as their format says."""

from itertools import zip_longest

import numpy as np

from clinfo_plus.audit_tests.rig import Rig

REPORTED_IN = "https://github.com/intel/compute-runtime/issues/536"
RULE = (
    "OpenCL C 1.2, 6.12.13: printf has the flags, widths, precisions and conversions of C99, and "
    "its output is flushed by clFinish."
)
SOURCE = r"""
kernel void print_scalars(int n, uint u, float x)
{
    printf("a: %d %i %u %x %X %o\n", n, n, u, u, u, u);
    printf("b: [%6d] [%-6d] [%06d] [%+d] [%#x] [%.4d]\n", n, n, n, -n, u, -n);
    printf("c: %f %.3f [%9.3f] %e %g\n", x, x, x, x, x);
    printf("d: %c [%s] [%7s] [%.3s] %d\n", 'q', "text", "right", "shortened", n);
    printf("e: 100%% of %d%%, %%d\n", n);
}
"""
LINES = (
    "a: -42 -42 3000000000 b2d05e00 B2D05E00 26264057000",
    "b: [   -42] [-42   ] [-00042] [+42] [0xb2d05e00] [0042]",
    "c: 12.625000 12.625 [   12.625] 1.262500e+01 12.625",
    "d: q [text] [  right] [sho] -42",
    "e: 100% of -42%, %d",
)


def run(rig: Rig) -> None:
    rig.require_version(1, 2)
    kernel = rig.kernel(rig.build(SOURCE), "print_scalars")
    with rig.printed() as lines:
        rig.launch(kernel, (1,), (1,), np.int32(-42), np.uint32(3_000_000_000), np.float32(12.625))
    for number, (found, wanted) in enumerate(zip_longest(lines, LINES, fillvalue=""), 1):
        rig.expect(f"line {number}", repr(found), repr(wanted))
