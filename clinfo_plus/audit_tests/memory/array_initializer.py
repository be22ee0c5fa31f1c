"""A private array does not start with the values of its initializer."""

import numpy as np

from clinfo_plus.audit_tests.rig import Rig

REPORTED_IN = "https://github.com/pocl/pocl/issues/445"
RULE = (
    "C99 6.7.8 and 6.8, which OpenCL C adopts: an initializer takes effect each time that its "
    "declaration is reached, and elements which it leaves out are zero."
)
SOURCE = """
kernel void sum_arrays(global uint *out, uint rounds)
{
    uint id = get_global_id(0), sum = 0;
    for (uint turn = 0; turn < rounds % 4; turn++) {
        uint full[3][3] = {{2, 3, 5}, {7, 11, 13}, {17, 19, 23}};
        uint partial[20] = {100, 200};
        // Neither another work-item nor the next turn may see these changes.
        full[id % 3][turn] += 1000;
        partial[(id + turn) % 20] += 10000;
        sum += full[id % 3][id / 3 % 3] + partial[id % 20];
    }
    out[id] = sum;
}
"""
FULL = np.array([[2, 3, 5], [7, 11, 13], [17, 19, 23]])
PARTIAL = np.array([100, 200] + [0] * 18)
ITEMS, ROUNDS = 32, 3


def run(rig: Rig) -> None:
    kernel, out = rig.kernel(rig.build(SOURCE), "sum_arrays"), rig.output(ITEMS, np.uint32)
    rig.launch(kernel, (ITEMS,), (rig.group(kernel, ITEMS),), out, np.uint32(ROUNDS))
    ids = np.arange(ITEMS)
    # Each of the two changes hits the element that is read in exactly one turn.
    wanted = ROUNDS * (FULL[ids % 3, ids // 3 % 3] + PARTIAL[ids % 20]) + 11000
    rig.expect("the sum of work-item {}", rig.read(out, np.uint32), wanted)
