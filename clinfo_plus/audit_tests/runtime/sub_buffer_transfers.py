"""A read, write or copy of a sub-buffer does not use that part of the parent buffer."""

import numpy as np
import pyopencl as cl

from clinfo_plus.audit_tests.rig import Rig

REPORTED_IN = "https://github.com/Xilinx/XRT/pull/148"
RULE = (
    "OpenCL 1.2, 5.2.1 and 5.2.2: a sub-buffer is a region of its parent, so the offsets of a "
    "read, a write or a copy count from its origin."
)
BYTES = 24


def run(rig: Rig) -> None:
    rig.require_version(1, 1)
    step = max(rig.device.mem_base_addr_align // 8, 128)
    wanted = rig.random.integers(128, size=(4, step), dtype=np.uint8)
    parent = rig.upload(wanted)
    first, second = (parent.get_sub_region(n * step, step) for n in (1, 3))

    found = rig.read(first, np.uint8, BYTES, 5)
    rig.expect(f"byte {{}} of a read from a sub-buffer at {step}", found, wanted[1, 5:][:BYTES])

    data = np.arange(200, 200 + BYTES, dtype=np.uint8)
    rig.write(first, data, 9)
    wanted[1, 9:][:BYTES] = data
    what = f"byte {{}} of the parent, after a write to a sub-buffer at {step},"
    rig.expect(what, rig.read(parent, np.uint8), wanted.ravel())

    cl.enqueue_copy(rig.queue, second, first, byte_count=BYTES, src_offset=3, dst_offset=40).wait()
    wanted[3, 40:][:BYTES] = wanted[1, 3:][:BYTES]
    what = f"byte {{}} of the parent, after a copy between sub-buffers at {step} and {3 * step},"
    rig.expect(what, rig.read(parent, np.uint8), wanted.ravel())

    rig.write(parent, data, 3 * step)
    what = f"byte {{}} of a sub-buffer at {3 * step}, after a write to its parent,"
    rig.expect(what, rig.read(second, np.uint8, BYTES), data)
