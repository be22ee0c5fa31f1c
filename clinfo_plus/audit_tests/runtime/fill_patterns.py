"""Filling a part of a buffer with a pattern does not set exactly that part."""

import numpy as np
import pyopencl as cl

from clinfo_plus.audit_tests.rig import Rig, poison

REPORTED_IN = "https://github.com/intel/compute-runtime/issues/567"
RULE = (
    "OpenCL 1.2, 5.2.2: clEnqueueFillBuffer takes a pattern of 1, 2, 4, ... 128 bytes, and any "
    "offset and size that are multiples of the pattern's size."
)
WIDTHS = (1, 2, 4, 8, 16, 32, 64, 128)
# The start and the length, in patterns. Drivers often fill whole words, and the edges apart.
REGIONS = ((0, 3), (1, 1), (1, 64), (3, 258))
PATTERNS = 264


def run(rig: Rig) -> None:
    rig.require_version(1, 2)
    rig.require_full_profile()  # the widest pattern is a long16
    for width in WIDTHS:
        pattern = np.arange(1, width + 1, dtype=np.uint8)
        for start, count in REGIONS:
            offset, size = start * width, count * width
            wanted = poison(PATTERNS * width, np.uint8)
            buffer = rig.upload(wanted)
            cl.enqueue_fill_buffer(rig.queue, buffer, pattern, offset, size).wait()
            wanted[offset : offset + size] = np.tile(pattern, count)
            what = f"byte {{}}, after a fill of {size} bytes at {offset} with a pattern of {width},"
            rig.expect(what, rig.read(buffer, np.uint8), wanted)
