"""A kernel's printf does not print vectors correctly."""

from itertools import zip_longest

import numpy as np

from clinfo_plus.audit_tests.rig import Rig

REPORTED_IN = "https://github.com/ROCm/rocm-systems/pull/1105"
RULE = (
    "OpenCL C 1.2, 6.12.13.2: with a vector specifier and a length modifier, printf converts each "
    "component and puts commas between them."
)
SOURCE = r"""
kernel void print_vectors(int n, float x)
{
    uchar16 bytes = (uchar16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15) + (uchar)n;
    printf("a: %v4hld\n", (int4)(n, -n, 0, 1000 * n));
    printf("b: %.2v2hlf\n", (float2)(x, -x));
    printf("c: %v3hd then %d\n", (short3)((short)n, (short)-n, (short)300), n);
    printf("d: %v16hhx\n", bytes);
    printf("e: %.2v4hlf\n", (float4)(x, x + 1, x + 2, x + 3));
}
"""
LINES = (
    "a: 7,-7,0,7000",
    "b: 1.25,-1.25",
    "c: 7,-7,300 then 7",
    "d: 7,8,9,a,b,c,d,e,f,10,11,12,13,14,15,16",
    "e: 1.25,2.25,3.25,4.25",
)


def run(rig: Rig) -> None:
    rig.require_version(1, 2)
    kernel = rig.kernel(rig.build(SOURCE), "print_vectors")
    with rig.printed() as lines:
        rig.launch(kernel, (1,), (1,), np.int32(7), np.float32(1.25))
    for number, (found, wanted) in enumerate(zip_longest(lines, LINES, fillvalue=""), 1):
        rig.expect(f"line {number}", repr(found), repr(wanted))
