"""A program does not work after it is saved as a binary and loaded again."""

import numpy as np
import pyopencl as cl

from clinfo_plus.audit_tests.rig import Rig

REPORTED_IN = "https://github.com/pocl/pocl/issues/491"
RULE = (
    "OpenCL 1.2, 5.6.1: the binary from CL_PROGRAM_BINARIES can be given to "
    "clCreateProgramWithBinary, and builds to the same program on the same device."
)
SOURCE = """
// One name starts with the other. A binary must also record a kernel's local memory.
kernel void shift(global uint *out, uint amount)
{
    out[get_global_id(0)] = get_global_id(0) + amount;
}

kernel void shift_back(global uint *data)
{
    local uint own[16];
    size_t id = get_local_id(0), other = get_local_size(0) - 1 - id;
    own[id] = data[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    data[get_global_id(0)] = 2 * own[other];
}
"""
ITEMS, AMOUNT = 16, 500


def run(rig: Rig) -> None:
    built = rig.build(SOURCE)
    binary = built.binaries[built.devices.index(rig.device)]
    rig.require(binary, "a driver that gives out binaries")
    del built
    loaded = cl.Program(rig.context, [rig.device], [binary]).build(rig.setup.options)
    first, second = rig.kernel(loaded, "shift"), rig.kernel(loaded, "shift_back")
    group = min(rig.group(first, ITEMS), rig.group(second, ITEMS))
    out = rig.output(ITEMS, np.uint32)
    rig.launch(first, (ITEMS,), (group,), out, np.uint32(AMOUNT))
    wanted = np.arange(ITEMS) + AMOUNT
    rig.expect("result {} of the first kernel", rig.read(out, np.uint32), wanted)
    rig.launch(second, (ITEMS,), (group,), out)
    wanted = 2 * wanted.reshape(-1, group)[:, ::-1].ravel()
    rig.expect("result {} of the second kernel", rig.read(out, np.uint32), wanted)
