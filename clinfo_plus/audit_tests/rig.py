"""What a test of a driver works with. It needs only pyopencl, since each bug report has a copy.

A test is a module with a docstring, which states the fault in one sentence, and a function
`run(rig)`. That returns if the driver is right, and raises WrongAnswer or Skipped if not.
"""

import contextlib
import ctypes
import math
import os
import re
import tempfile
import time
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pyopencl as cl
from numpy.typing import ArrayLike, DTypeLike, NDArray

Array = NDArray[Any]
Shape = tuple[int, ...]

_INTEGERS = ("char", "uchar", "short", "ushort", "int", "uint", "long", "ulong")
DTYPES: dict[str, np.dtype[Any]] = dict(
    zip(
        (*_INTEGERS, "float", "double", "half"),
        map(np.dtype, ("i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "f4", "f8", "f2")),
        strict=True,
    )
)
POISON = 0xA5  # what outputs hold before a launch, so that a kernel which does nothing is seen
# A GPU that drives a display is reset after about 2 s. Nothing watches a CPU.
LONGEST_LAUNCH = {"gpu": 0.25, "cpu": 4.0}
# Buffers up to this size fit wherever the self-test's did.
SMALL_BYTES = 32 << 20


class WrongAnswer(Exception):
    """The driver broke the rule. The message has the first input that shows it."""

    def __init__(self, flaw: str, **details: object) -> None:
        super().__init__(flaw)
        self.details = details


class Skipped(Exception):
    """The test cannot run here. The message says why."""


class Setup(NamedTuple):
    options: str = ""  # added to every build
    largest_group: int | None = None  # if it is to stay below the driver's limit
    free_bytes: int = 0
    slow: bool = False  # whether the device is an interpreter, which gets small sizes


class Rig:
    def __init__(self, queue: cl.CommandQueue, setup: Setup) -> None:
        self.queue, self.context, self.device = queue, queue.context, queue.device
        self.setup, self.slow = setup, setup.slow
        self.random = np.random.default_rng(0)
        self._allocated = 0

    def require(self, condition: object, what: str) -> None:
        """`what` completes "it needs ..."."""
        if not condition:
            raise Skipped(f"it needs {what}")

    def require_version(self, major: int, minor: int) -> None:
        """Of both the device's API and the language that it compiles by default."""
        texts = self.device.version, self.device.opencl_c_version
        found = (re.search(r"(\d+)\.(\d+)", text) for text in texts)
        least = min((int(each[1]), int(each[2])) if each else (1, 0) for each in found)
        self.require(least >= (major, minor), f"OpenCL {major}.{minor}")

    def require_extension(self, name: str) -> None:
        self.require(name in self.device.extensions.split(), name)

    def require_full_profile(self) -> None:
        """The embedded one may lack 64-bit integers, infinities and rounding to nearest."""
        self.require(self.device.profile == "FULL_PROFILE", "the full profile")

    def compile(self, source: str, options: str) -> cl.Program:
        return cl.Program(self.context, source).build(options, cache_dir=False)

    def build(self, source: str, options: str = "") -> cl.Program:
        return self.compile(source, f"{options} {self.setup.options}".strip())

    def kernel(self, program: cl.Program, name: str) -> cl.Kernel:
        return cl.Kernel(program, name)

    def kernel_info(self, kernel: cl.Kernel, name: int) -> int:
        return int(kernel.get_work_group_info(name, self.device))

    def limit(self, kernel: cl.Kernel) -> int:
        """The most work-items that a group of `kernel` may have."""
        own = self.kernel_info(kernel, cl.kernel_work_group_info.WORK_GROUP_SIZE)
        sizes = own, self.device.max_work_item_sizes[0], self.setup.largest_group or own
        return int(min(sizes))

    def group(self, kernel: cl.Kernel, wanted: int) -> int:
        """The largest power of two, up to `wanted`, that `kernel` may use."""
        return 1 << (min(wanted, self.limit(kernel)).bit_length() - 1)

    def allocate(self, size: int) -> cl.Buffer:
        self._allocated += size
        gib = f"{size / 2**30:.3g} GiB"
        self.require(size <= self.device.max_mem_alloc_size, f"a buffer of {gib}")
        fits = self._allocated <= max(self.setup.free_bytes, SMALL_BYTES)
        self.require(fits, f"{gib} of memory to spare")
        return cl.Buffer(self.context, cl.mem_flags.READ_WRITE, size)

    def upload(self, data: Array) -> cl.Buffer:
        flags = cl.mem_flags.READ_WRITE | cl.mem_flags.COPY_HOST_PTR
        return cl.Buffer(self.context, flags, hostbuf=np.ascontiguousarray(data))

    def output(self, count: int, dtype: DTypeLike) -> cl.Buffer:
        return self.upload(poison(count, dtype))

    def write(self, buffer: cl.Buffer, data: Array, offset: int = 0) -> None:
        cl.enqueue_copy(self.queue, buffer, data, dst_offset=offset)

    def read(
        self, buffer: cl.Buffer, dtype: DTypeLike, count: int | None = None, offset: int = 0
    ) -> Array:
        """`offset` is in bytes."""
        data = poison(count or (buffer.size - offset) // np.dtype(dtype).itemsize, dtype)
        cl.enqueue_copy(self.queue, data, buffer, src_offset=offset)
        return data

    def launch(
        self,
        kernel: cl.Kernel,
        items: Shape,
        group: Shape | None,
        *arguments: Any,
        offset: Shape | None = None,
    ) -> None:
        """Run it to its end. A scalar argument is a numpy value."""
        if group:
            sides = zip(group, self.device.max_work_item_sizes, strict=False)
            fits = math.prod(group) <= self.limit(kernel) and all(n <= most for n, most in sides)
            self.require(fits, f"work-groups of {'×'.join(map(str, group))}")
        for index, argument in enumerate(arguments):
            kernel.set_arg(index, argument)
        cl.enqueue_nd_range_kernel(self.queue, kernel, items, group, offset)
        self.queue.finish()

    def require_short(self, kernel: cl.Kernel, items: int, group: int, *arguments: Any) -> None:
        """Before a huge range: launch ever larger parts of it, until their time can be trusted."""
        on_cpu = self.device.type == cl.device_type.CPU
        longest, part = LONGEST_LAUNCH["cpu" if on_cpu else "gpu"], group
        while True:
            seconds = min(self._time(kernel, part, group, arguments) for _ in range(3))
            if seconds * items / part <= longest:
                return
            self.require(seconds < longest / 100, f"a device that runs {items} work-items quickly")
            part *= 4

    def _time(self, kernel: cl.Kernel, items: int, group: int, arguments: Any) -> float:
        start = time.perf_counter()
        self.launch(kernel, (items,), (group,), *arguments)
        return time.perf_counter() - start

    @contextlib.contextmanager
    def printed(self) -> Iterator[list[str]]:
        """After the block, the list has the lines that kernels printed in it."""
        lines: list[str] = []
        flush, usual = ctypes.CDLL(None).fflush, os.dup(1)
        with tempfile.TemporaryFile("w+", errors="replace") as file:
            flush(None)
            os.dup2(file.fileno(), 1)
            try:
                yield lines
            finally:
                flush(None)
                os.dup2(usual, 1)
                os.close(usual)
            file.seek(0)
            lines += file.read().splitlines()

    def expect(self, what: str, found: ArrayLike, wanted: ArrayLike, **inputs: ArrayLike) -> None:
        """`what` names one result, with {} for its index. `inputs` have an item for each result."""
        found, wanted = np.ravel(found), np.broadcast_to(wanted, np.shape(found)).ravel()
        for at in np.flatnonzero(found != wanted)[:1]:
            given = [f"{name} = {np.ravel(each)[at]!s}" for name, each in inputs.items()]
            actual, expected = str(found[at]), str(wanted[at])
            flaw = f"{what.format(at)} is {actual}, not {expected}"
            raise WrongAnswer(
                f"{flaw}, for {', '.join(given)}" if given else flaw,
                types=[name for name, dtype in DTYPES.items() if dtype == found.dtype],
                arguments=given,
                expected=expected,
                actual=actual,
            )


def poison(count: int, dtype: DTypeLike) -> Array:
    return np.full(count * np.dtype(dtype).itemsize, POISON, np.uint8).view(dtype)
