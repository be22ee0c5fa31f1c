"""A loop of 100,000 steps ends early."""

import numpy as np

from clinfo_plus.audit_tests.rig import Rig

REPORTED_IN = "Mesa, src/gallium/auxiliary/gallivm/lp_bld_limits.h (LP_MAX_TGSI_LOOP_ITERATIONS)"
RULE = "C99 6.8.5, which OpenCL C adopts: a loop repeats until its condition is false."
SOURCE = """
kernel void count_steps(global uint *out, uint steps, uint factor)
{
    uint x = 1, step = 0;
    for (; step < steps; step++)
        x *= factor;
    out[0] = step;
    out[1] = x;
}
"""
STEPS, FACTOR = 100_000, 1664525


def run(rig: Rig) -> None:
    kernel, out = rig.kernel(rig.build(SOURCE), "count_steps"), rig.output(2, np.uint32)
    rig.launch(kernel, (1,), (1,), out, np.uint32(STEPS), np.uint32(FACTOR))
    steps, power = rig.read(out, np.uint32)
    rig.expect("the number of steps", steps, STEPS)
    rig.expect("the product of all steps", power, pow(FACTOR, STEPS, 2**32))
