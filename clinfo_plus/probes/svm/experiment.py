"""The host stores its own pointers in shared memory, and a kernel writes through them.

That works only if both see the memory at one address.
"""

import contextlib
from collections.abc import Iterator
from ctypes import c_size_t, c_uint64, c_void_p
from pathlib import Path

import numpy as np
import pyopencl as cl

from clinfo_plus.device import api, faults, feature_tests
from clinfo_plus.device.bench import Array, Bench, Program
from clinfo_plus.device.feature_tests import expect
from clinfo_plus.device.session import Session
from clinfo_plus.probes.svm.inference import infer
from clinfo_plus.profile.features import Test
from clinfo_plus.profile.model import Check

SOURCE = Path(__file__).with_name("svm.cl")
COUNT = 64
COARSE_BIT, FINE_BIT = 1, 2  # of the driver's claim
_FINE_GRAIN_BUFFER = 1 << 10


def programs(session: Session) -> list[Program]:
    return [] if session.bench.claims.svm is None else [(SOURCE, "")]


@contextlib.contextmanager
def _on_host(bench: Bench, address: int, fine: bool) -> Iterator[Array]:
    queue, pointer, size = c_void_p(bench.queue.int_ptr), c_void_p(address), c_size_t(16 * COUNT)
    bench.queue.finish()
    if not fine:
        access = c_uint64(cl.map_flags.READ | cl.map_flags.WRITE)
        api.call("clEnqueueSVMMap", queue, 1, access, pointer, size, 0, None, None)
    yield np.ctypeslib.as_array((c_uint64 * (2 * COUNT)).from_address(address))
    if not fine:
        api.call("clEnqueueSVMUnmap", queue, pointer, 0, None, None)


def _share(bench: Bench, fine: bool) -> None:
    if bench.claims.svm is None:
        # Calling a function that such a driver lacks would jump to an unknown address.
        raise faults.ProbeError("the driver is older than OpenCL 2.0, and has no functions for it")
    kernel, context = bench.kernel(SOURCE, "write_through"), c_void_p(bench.context.int_ptr)
    flags = c_uint64(cl.mem_flags.READ_WRITE | (_FINE_GRAIN_BUFFER if fine else 0))
    if not (address := api.create("clSVMAlloc", context, flags, c_size_t(16 * COUNT), 0)):
        raise faults.ProbeError("the driver allocates no such memory")
    order = bench.random.permutation(COUNT)
    with _on_host(bench, address, fine) as words:
        words[:COUNT], words[COUNT:] = address + 8 * (COUNT + order), 0
    api.call("clSetKernelArgSVMPointer", c_void_p(kernel.int_ptr), 0, c_void_p(address))
    bench.run(kernel, (COUNT,), (1,))
    with _on_host(bench, address, fine) as words:
        found = words[COUNT + order]
    expect(found, np.arange(1, COUNT + 1))


def measure(session: Session) -> dict[str, Test]:
    bench, bits = session.bench, session.bench.claims.svm or 0
    return {
        "coarse": feature_tests.run(
            session, "coarse SVM", lambda _: _share(bench, False), bool(bits & COARSE_BIT)
        ),
        "fine": feature_tests.run(
            session, "fine SVM", lambda _: _share(bench, True), bool(bits & FINE_BIT)
        ),
    }


def verify(session: Session) -> list[Check]:
    return feature_tests.verify(session, infer(measure(session)))
