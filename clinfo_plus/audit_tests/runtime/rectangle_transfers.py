"""A rectangular read or write does not move the right bytes."""

import numpy as np
import pyopencl as cl

from clinfo_plus.audit_tests.rig import Array, Rig, Shape, poison

REPORTED_IN = "https://github.com/Xilinx/XRT/pull/1541"
RULE = (
    "OpenCL 1.2, 5.2.2: for clEnqueueReadBufferRect and clEnqueueWriteBufferRect, the byte at "
    "(x, y, z) is at x + y * row pitch + z * slice pitch. A pitch of 0 is that of the region."
)
BYTES = 4096
# The region, then the origin and the pitches in the buffer and on the host.
CASES = (
    ((5, 3, 2), (1, 2, 3), (11, 77), (4, 1, 2), (13, 65)),
    ((16, 4, 3), (16, 1, 1), (64, 512), (32, 2, 0), (48, 384)),
    ((7, 4, 1), (2, 3, 0), (19, 0), (0, 0, 0), (0, 0)),
    ((6, 2, 3), (0, 0, 0), (0, 0), (3, 1, 1), (10, 40)),
)


def run(rig: Rig) -> None:
    rig.require_version(1, 1)
    data = rig.random.integers(128, size=BYTES, dtype=np.uint8)
    for region, origin, pitches, host_origin, host_pitches in CASES:
        sides = {"buffer_origin": origin, "buffer_pitches": pitches}
        sides |= {"host_origin": host_origin, "host_pitches": host_pitches}
        in_buffer = places(region, origin, pitches)
        on_host = places(region, host_origin, host_pitches)

        found, wanted = poison(BYTES, np.uint8), poison(BYTES, np.uint8)
        cl.enqueue_copy(rig.queue, found, rig.upload(data), region=region, **sides)
        wanted[on_host] = data[in_buffer]
        rig.expect(f"byte {{}}, after a read of {region} at {origin},", found, wanted)

        out, wanted = rig.output(BYTES, np.uint8), poison(BYTES, np.uint8)
        cl.enqueue_copy(rig.queue, out, data, region=region, **sides)
        wanted[in_buffer] = data[on_host]
        found = rig.read(out, np.uint8)
        rig.expect(f"byte {{}}, after a write of {region} at {origin},", found, wanted)


def places(region: Shape, origin: Shape, pitches: Shape) -> Array:
    row = pitches[0] or region[0]
    steps = np.array([1, row, pitches[1] or row * region[1]])
    return np.asarray((np.indices(region).reshape(3, -1).T + origin) @ steps)
