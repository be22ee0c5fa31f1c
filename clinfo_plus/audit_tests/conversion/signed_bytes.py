"""A negative char from a vector is widened to a wrong int or float."""

import numpy as np

from clinfo_plus.audit_tests.rig import Rig

REPORTED_IN = "https://github.com/google/clspv/issues/46"
RULE = (
    "OpenCL C 1.2, 6.1.1 and C99 6.3.1: char is signed, and keeps its value when it is converted "
    "to an int or a float."
)
SOURCE = """
kernel void widen(global const char4 *in, global int *ints, global float *floats)
{
    size_t i = get_global_id(0);
    char4 bytes = in[i];
    ints[4 * i] = bytes.x;
    ints[4 * i + 1] = bytes.y;
    ints[4 * i + 2] = bytes.z;
    ints[4 * i + 3] = bytes.w;
    floats[4 * i] = bytes.x;
    floats[4 * i + 1] = bytes.y;
    floats[4 * i + 2] = bytes.z;
    floats[4 * i + 3] = bytes.w;
}
"""


def run(rig: Rig) -> None:
    kernel = rig.kernel(rig.build(SOURCE), "widen")
    items = 256
    data = np.stack([rig.random.permutation(items) - 128 for _ in range(4)], 1).astype(np.int8)
    ints, floats = rig.output(data.size, np.int32), rig.output(data.size, np.float32)
    rig.launch(kernel, (items,), (rig.group(kernel, 64),), rig.upload(data), ints, floats)
    rig.expect("char {} as an int", rig.read(ints, np.int32), data.ravel())
    rig.expect("char {} as a float", rig.read(floats, np.float32), data.ravel())
