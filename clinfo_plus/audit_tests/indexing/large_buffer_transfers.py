"""Reads, writes or copies go wrong beyond 2 or 4 GiB into a buffer."""

import numpy as np
import pyopencl as cl

from clinfo_plus.audit_tests.rig import Rig, Skipped

REPORTED_IN = "https://github.com/intel/intel-extension-for-pytorch/issues/325"
RULE = (
    "OpenCL 1.2, 5.2.2: a read, a write or a copy may use any region inside a buffer, and its "
    "offsets are size_t values."
)
PAGE, BYTES = 4096, 64


def run(rig: Rig) -> None:
    rig.require(rig.device.address_bits == 64, "64 address bits")
    step = PAGE if rig.slow else 2**31
    rig.require(step + PAGE <= rig.device.max_mem_alloc_size, "a device with buffers above 2 GiB")
    # If the device has no buffers of 4 GiB, the first border is all that there is to test.
    steps = 2 if 2 * step + PAGE <= rig.device.max_mem_alloc_size else 1
    large = rig.allocate(steps * step + PAGE)
    # An offset that loses its upper bits lands on an earlier one of these.
    offsets = [n * step + BYTES for n in range(steps + 1)]
    written, copied = rig.random.integers(256, size=(2, len(offsets), BYTES), dtype=np.uint8)

    for offset, data in zip(offsets, written, strict=True):
        rig.write(large, data, offset)
    for offset, data in zip(offsets, written, strict=True):
        found = rig.read(large, np.uint8, BYTES, offset)
        rig.expect(f"byte {{}} of a read at {offset}, after writes,", found, data)
        small = rig.output(BYTES, np.uint8)
        cl.enqueue_copy(rig.queue, small, large, byte_count=BYTES, src_offset=offset)
        rig.expect(f"byte {{}} of a copy from {offset}", rig.read(small, np.uint8), data)

    for offset, data in zip(offsets, copied, strict=True):
        small = rig.upload(data)
        cl.enqueue_copy(rig.queue, large, small, byte_count=BYTES, dst_offset=offset).wait()
    for offset, data in zip(offsets, copied, strict=True):
        found = rig.read(large, np.uint8, BYTES, offset)
        rig.expect(f"byte {{}} of a read at {offset}, after copies,", found, data)
    if rig.slow:
        raise Skipped("it needs a device with buffers above 2 GiB")
