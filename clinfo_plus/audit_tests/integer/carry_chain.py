"""A carry or a borrow that is found by comparing unsigned words comes out wrong."""

import numpy as np

from clinfo_plus.audit_tests.rig import Rig

REPORTED_IN = "https://github.com/llvm/llvm-project/pull/204362"
RULE = (
    "C99 6.2.5, which OpenCL C adopts: unsigned arithmetic wraps around after each operation, so "
    "a carry out of one sum does not count in the next."
)
SOURCE = """
kernel void two_words(global const uint *in, global uint *out)
{
    size_t i = get_global_id(0);
    uint a = in[4 * i], b = in[4 * i + 1], c = in[4 * i + 2], d = in[4 * i + 3];
    /* The high words are a and c, and the low words b and d. */
    uint carry = b + d < b, sum = a + c, high = sum + carry;
    out[4 * i] = high;
    out[4 * i + 1] = high < sum;
    uint borrow = b < d, difference = a - c;
    out[4 * i + 2] = difference - borrow;
    out[4 * i + 3] = difference < borrow;
}
"""
EDGES = (0, 1, 2**31, 2**32 - 1)


def run(rig: Rig) -> None:
    kernel = rig.kernel(rig.build(SOURCE), "two_words")
    data = np.array(np.meshgrid(EDGES, EDGES, EDGES, EDGES), np.uint32).reshape(4, -1).T
    out = rig.output(data.size, np.uint32)
    rig.launch(kernel, (len(data),), (rig.group(kernel, 64),), rig.upload(data), out)
    a, b, c, d = data.T
    carry, borrow = b + d < b, b < d
    wanted = {
        "the high word of the sum": a + c + carry,
        "the carry out of (a + c) + carry": a + c + carry < a + c,
        "the high word of the difference": a - c - borrow,
        "the borrow out of (a - c) - borrow": a - c < borrow,
    }
    for what, found in zip(wanted, rig.read(out, np.uint32).reshape(-1, 4).T, strict=True):
        rig.expect(what, found, wanted[what].astype(np.uint32), a=a, b=b, c=c, d=d)
