"""Mapping a part of a buffer does not keep the host and the device in step."""

import numpy as np
import pyopencl as cl

from clinfo_plus.audit_tests.rig import Array, Rig

REPORTED_IN = "https://github.com/kpet/clvk/issues/64"
RULE = (
    "OpenCL 1.2, 5.2.3 and 5.4.2: a mapped region holds the buffer's latest data, and changes to "
    "it reach the buffer when it is unmapped. With CL_MEM_USE_HOST_PTR it lies in the host's array."
)
SOURCE = """
kernel void increase(global uint *data)
{
    data[get_global_id(0)] += 1000;
}
"""
WORDS, START, COUNT = 256, 37, 101
PAGE = 4096


def run(rig: Rig) -> None:
    kernel = rig.kernel(rig.build(SOURCE), "increase")
    # Drivers tend to share an array that starts a page, and to keep a copy of any other.
    align = max(rig.device.mem_base_addr_align // 8, 128)
    page = max(PAGE, align)
    cases = ("COPY_HOST_PTR", 0), ("USE_HOST_PTR", 0), ("USE_HOST_PTR", align)
    rooms = np.zeros((len(cases), page // 2 + WORDS), np.uint32)
    for (flag, shift), room in zip(cases, rooms, strict=True):
        start = -room.ctypes.data % page + shift
        check(rig, kernel, flag, room[start // 4 :][:WORDS])


def check(rig: Rig, kernel: cl.Kernel, flag: str, host: Array) -> None:
    host[:] = wanted = rig.random.integers(2**31, size=WORDS, dtype=np.uint32)
    flags = cl.mem_flags.READ_WRITE | getattr(cl.mem_flags, flag)
    buffer, group = cl.Buffer(rig.context, flags, hostbuf=host), rig.group(kernel, 16)
    rig.launch(kernel, (WORDS,), (group,), buffer)
    wanted += 1000

    access = cl.map_flags.READ | cl.map_flags.WRITE
    mapped, _ = cl.enqueue_map_buffer(rig.queue, buffer, access, 4 * START, (COUNT,), np.uint32)
    found, offset = mapped.copy(), mapped.ctypes.data - host.ctypes.data
    mapped[:] = np.arange(COUNT)
    mapped.base.release(rig.queue).wait()
    rig.expect(f"word {{}} of a region mapped with {flag}", found, wanted[START:][:COUNT])
    if flag == "USE_HOST_PTR":
        rig.expect("the offset of the mapped region in the host's array", offset, 4 * START)

    rig.launch(kernel, (WORDS,), (group,), buffer)
    wanted[START:][:COUNT] = np.arange(COUNT)
    what = f"word {{}} of a buffer with {flag}, after an unmap and a launch,"
    rig.expect(what, rig.read(buffer, np.uint32), wanted + 1000)
