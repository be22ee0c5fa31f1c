"""An array in shared virtual memory."""

import contextlib
from collections.abc import Iterator
from ctypes import c_size_t, c_uint8, c_uint64, c_void_p

import numpy as np
import pyopencl as cl
from numpy.typing import DTypeLike

from clinfo_plus.device import api, faults
from clinfo_plus.device.bench import Array, Bench

COARSE_BIT, FINE_BIT, ATOMICS_BIT = 1, 2, 8  # of the driver's claim
FINE_GRAIN, WITH_ATOMICS = 1 << 10, 1 << 11  # flags of an allocation


class SharedArray:
    """Raises ProbeError if the driver has no such memory. `with` frees it."""

    def __init__(self, bench: Bench, flags: int, count: int, dtype: DTypeLike) -> None:
        if bench.claims.svm is None:
            # Calling a function that such a driver lacks would jump to an unknown address.
            raise faults.ProbeError(
                "the driver is older than OpenCL 2.0, and has no functions for it"
            )
        self._bench, self._fine = bench, bool(flags & FINE_GRAIN)
        self._context, size = c_void_p(bench.context.int_ptr), count * np.dtype(dtype).itemsize
        all_flags = c_uint64(cl.mem_flags.READ_WRITE | flags)
        if not (address := api.create("clSVMAlloc", self._context, all_flags, c_size_t(size), 0)):
            raise faults.ProbeError("the driver allocates no such memory")
        self.address = address
        self._array = np.ctypeslib.as_array((c_uint8 * size).from_address(address)).view(dtype)
        self.argument = cl.SVM(self._array)  # for a kernel

    def __enter__(self) -> "SharedArray":
        return self

    def __exit__(self, *_: object) -> None:
        self._bench.queue.finish()
        api.create("clSVMFree", self._context, c_void_p(self.address))

    @contextlib.contextmanager
    def on_host(self) -> Iterator[Array]:
        queue, pointer = c_void_p(self._bench.queue.int_ptr), c_void_p(self.address)
        self._bench.queue.finish()
        if not self._fine:
            access = c_uint64(cl.map_flags.READ | cl.map_flags.WRITE)
            size = c_size_t(self._array.nbytes)
            api.call("clEnqueueSVMMap", queue, 1, access, pointer, size, 0, None, None)
        yield self._array
        if not self._fine:
            api.call("clEnqueueSVMUnmap", queue, pointer, 0, None, None)

    def read(self) -> Array:
        with self.on_host() as array:
            return array.copy()
