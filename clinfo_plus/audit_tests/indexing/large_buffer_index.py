"""A kernel cannot reach the part of a buffer beyond 2 or 4 GiB."""

import numpy as np

from clinfo_plus.audit_tests.rig import Rig, Skipped

REPORTED_IN = "https://github.com/intel/compute-runtime/issues/627"
RULE = (
    "OpenCL 1.2, 5.2.1, and C99 6.5.6: a buffer may be as large as CL_DEVICE_MAX_MEM_ALLOC_SIZE, "
    "and each index into it names an element of its own."
)
SOURCE = """
// The indices fit in an int. Only their offsets in bytes do not.
kernel void visit(global uint *large, global uint *seen, int index, uint value)
{
    if (value)
        large[index] = value;
    else
        *seen = large[index];
}
"""
PAGE = 4096


def run(rig: Rig) -> None:
    rig.require(rig.device.address_bits == 64, "64 address bits")
    step = PAGE if rig.slow else 2**31
    rig.require(step + PAGE <= rig.device.max_mem_alloc_size, "a device with buffers above 2 GiB")
    # If the device has no buffers of 4 GiB, the first border is all that there is to test.
    steps = 2 if 2 * step + PAGE <= rig.device.max_mem_alloc_size else 1
    large = rig.allocate(steps * step + PAGE)
    kernel = rig.kernel(rig.build(SOURCE), "visit")
    # An offset that loses its upper bits lands on an earlier one of these.
    offsets = [n * step + 64 for n in range(steps + 1)]
    for value, offset in enumerate(offsets, 1001):
        unused = rig.output(1, np.uint32)
        rig.launch(kernel, (1,), (1,), large, unused, np.int32(offset // 4), np.uint32(value))
    for value, offset in enumerate(offsets, 1001):
        seen = rig.output(1, np.uint32)
        rig.launch(kernel, (1,), (1,), large, seen, np.int32(offset // 4), np.uint32(0))
        what = f"the word at byte {offset}, after stores up to byte {offsets[-1]},"
        rig.expect(what, rig.read(seen, np.uint32), value)
    if rig.slow:
        raise Skipped("it needs a device with buffers above 2 GiB")
