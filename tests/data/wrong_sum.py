"""A sum is wrong."""

import numpy as np

from clinfo_plus.audit_tests.rig import Rig

REPORTED_IN = "Nowhere: this test expects the wrong sum, so that it fails."
RULE = "C99 6.5.6: + gives the sum of its operands."
SOURCE = "kernel void twice(global int *out, int x) { *out = x + x; }"


def run(rig: Rig) -> None:
    kernel, out = rig.kernel(rig.build(SOURCE), "twice"), rig.output(1, np.int32)
    rig.launch(kernel, (1,), (1,), out, np.int32(1))
    rig.expect("sum {}", rig.read(out, np.int32), 3, x=1)
