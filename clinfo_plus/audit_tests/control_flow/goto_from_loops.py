"""A kernel fails when it uses goto to leave two nested loops."""

import numpy as np

from clinfo_plus.audit_tests.rig import Rig

REPORTED_IN = "https://github.com/ROCm/legacy-rocm-build/issues/1182"
RULE = (
    "C99 6.8.6.1, which OpenCL C adopts: goto jumps to its label, and the work-item goes on from "
    "there."
)
SOURCE = """
kernel void sum_until(global const uint *in, global uint *out, uint side, uint bad)
{
    size_t i = get_global_id(0);
    uint sum = 0;
    for (uint row = 0; row < side; row++) {
        if (in[(i * side + row) * side] == bad + 1)
            goto done;
        for (uint column = 0; column < side; column++) {
            uint value = in[(i * side + row) * side + column];
            if (value == bad)
                goto done;
            sum += value;
        }
    }
    sum += 1000000;
done:
    out[i] = sum;
}
"""
SIDE, BAD = 4, 7


def total(values: list[int]) -> int:
    for at, value in enumerate(values):
        if value == BAD or (value == BAD + 1 and at % SIDE == 0):
            return sum(values[:at])
    return sum(values) + 1_000_000


def run(rig: Rig) -> None:
    kernel = rig.kernel(rig.build(SOURCE), "sum_until")
    items = 128
    data = rig.random.integers(1, 20, (items, SIDE * SIDE), np.uint32)
    out = rig.output(items, np.uint32)
    arguments = rig.upload(data), out, np.uint32(SIDE), np.uint32(BAD)
    rig.launch(kernel, (items,), (rig.group(kernel, 64),), *arguments)
    wanted = [total(values) for values in data.tolist()]
    rig.expect("the sum of work-item {}", rig.read(out, np.uint32), wanted)
