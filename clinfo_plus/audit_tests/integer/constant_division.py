"""Dividing a 64-bit integer by a constant gives a wrong result."""

import numpy as np

from clinfo_plus.audit_tests.rig import Rig

REPORTED_IN = "https://github.com/llvm/llvm-project/issues/151676"
RULE = (
    "C99 6.5.5, which OpenCL C adopts: integer division drops the fraction, and (a / b) * b + a % "
    "b equals a."
)
SOURCE = """
kernel void divide(global const ulong *in, global ulong *out)
{
    size_t i = get_global_id(0);
    ulong x = in[i];
    out[5 * i] = x / 10;
    out[5 * i + 1] = x / 7;
    out[5 * i + 2] = x % 1000000007;
    out[5 * i + 3] = x % 0xffffffff00000001UL;
    /* A parser's test for overflow. All but the last bits of the dividend are known. */
    out[5 * i + 4] = (ULONG_MAX - (x & 15)) / 10;
}
"""
PRIME = 0xFFFFFFFF00000001


def run(rig: Rig) -> None:
    rig.require_full_profile()
    kernel = rig.kernel(rig.build(SOURCE), "divide")
    edges = (0, 2**24, 2**32, 2**63, PRIME, 2**64 - 8)
    values = [(edge + step) % 2**64 for edge in edges for step in range(-8, 8)]
    values += rig.random.integers(0, 2**64, 32, np.uint64).tolist()
    data, out = np.array(values, np.uint64), rig.output(5 * len(values), np.uint64)
    rig.launch(kernel, data.shape, (rig.group(kernel, 64),), rig.upload(data), out)
    wanted = {
        "x / 10": [x // 10 for x in values],
        "x / 7": [x // 7 for x in values],
        "x % 1000000007": [x % 1000000007 for x in values],
        f"x % {PRIME:#x}": [x % PRIME for x in values],
        "(ULONG_MAX - (x & 15)) / 10": [(2**64 - 1 - x % 16) // 10 for x in values],
    }
    for what, found in zip(wanted, rig.read(out, np.uint64).reshape(-1, 5).T, strict=True):
        rig.expect(what, found, np.array(wanted[what], np.uint64), x=data)
