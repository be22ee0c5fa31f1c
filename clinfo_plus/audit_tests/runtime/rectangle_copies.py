"""A rectangular copy between buffers does not move the right bytes."""

import numpy as np
import pyopencl as cl

from clinfo_plus.audit_tests.rig import Array, Rig, Shape, poison

REPORTED_IN = "https://github.com/pocl/pocl/issues/851"
RULE = (
    "OpenCL 1.2, 5.2.2: for clEnqueueCopyBufferRect, the byte at (x, y, z) is at x + y * row pitch "
    "+ z * slice pitch on each side. A pitch of 0 is that of the region itself."
)
BYTES = 4096
# The region, then the origin and the pitches of the source and of the destination.
CASES = (
    ((5, 3, 2), (1, 2, 3), (11, 77), (4, 1, 2), (13, 65)),
    ((16, 4, 3), (16, 1, 1), (64, 512), (32, 2, 0), (48, 384)),
    ((7, 4, 1), (2, 3, 0), (19, 0), (0, 0, 0), (0, 0)),
    ((6, 2, 3), (0, 0, 0), (0, 0), (3, 1, 1), (10, 40)),
)


def run(rig: Rig) -> None:
    rig.require_version(1, 1)
    data = rig.random.integers(128, size=BYTES, dtype=np.uint8)
    source = rig.upload(data)
    for region, start, pitches, to, to_pitches in CASES:
        out, wanted = rig.output(BYTES, np.uint8), poison(BYTES, np.uint8)
        sides = {"src_origin": start, "src_pitches": pitches}
        sides |= {"dst_origin": to, "dst_pitches": to_pitches}
        cl.enqueue_copy(rig.queue, out, source, region=region, **sides).wait()
        wanted[places(region, to, to_pitches)] = data[places(region, start, pitches)]
        what = f"byte {{}}, after a copy of {region} from {start} to {to},"
        rig.expect(what, rig.read(out, np.uint8), wanted)


def places(region: Shape, origin: Shape, pitches: Shape) -> Array:
    row = pitches[0] or region[0]
    steps = np.array([1, row, pitches[1] or row * region[1]])
    return np.asarray((np.indices(region).reshape(3, -1).T + origin) @ steps)
