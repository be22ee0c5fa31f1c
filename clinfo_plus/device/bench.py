"""One open device: building kernels, moving data and launching, always within its limits."""

import math
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyopencl as cl
from numpy.typing import ArrayLike, DTypeLike, NDArray

from clinfo_plus.device import faults, queries

Array = NDArray[Any]
Shape = tuple[int, ...]

# What outputs hold before a launch, so that a kernel which does nothing is seen.
POISON = 0xA5

SPIN_FACTOR = 1664525
# Mesa's llvmpipe silently ends a work-item's loops after 65,535 iterations in all.
MAX_LOOP = 1 << 14

_SOURCES = Path(__file__).parent


class Launch(NamedTuple):
    kernel: cl.Kernel
    items: Shape
    group: Shape | None
    arguments: Sequence[Any]


class Bench:
    def __init__(self, device: cl.Device) -> None:
        self.device = device
        # Intel's runtime frees a context that Python does not hold.
        self.context = cl.Context([device])
        profiling = cl.command_queue_properties.PROFILING_ENABLE
        self.queue = cl.CommandQueue(self.context, properties=device.queue_properties & profiling)
        self.on_cpu = bool(device.type & cl.device_type.CPU)
        self.extensions = queries.extensions(device)
        self.claims = queries.claims(device)
        self.random = np.random.default_rng()
        # Drivers report up to 9999, and work is sized by trial anyway.
        self.compute_units: int = min(max(device.max_compute_units, 1), 1024)
        # The largest group that has not been seen to fail.
        self.group_cap: int = device.max_work_group_size
        # A failed build is remembered too: it takes as long as a good one.
        self._programs: dict[tuple[str, str], cl.Program | str] = {}
        self._kernels: dict[tuple[str, str, str], cl.Kernel] = {}

    def kernel(self, files: str, name: str, options: str = "") -> cl.Kernel:
        """A kernel from the program that the space-separated `files` make up."""
        if (files, options) not in self._programs:
            self._programs[files, options] = self._build(files, options)
        if isinstance(program := self._programs[files, options], str):
            raise faults.StepError(f"{files} did not build: {program}")
        if (files, options, name) not in self._kernels:
            self._kernels[files, options, name] = cl.Kernel(program, name)
        return self._kernels[files, options, name]

    def _build(self, files: str, options: str) -> cl.Program | str:
        """The program, or the build log."""
        source = "".join((_SOURCES / name).read_text() for name in ["prelude.cl", *files.split()])
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                return cl.Program(self.context, source).build(options.split())
        except UnicodeDecodeError as error:
            return repr(error.object[:600])
        except cl.Error as error:
            if faults.is_passing(error):
                raise
            return faults.describe(error)

    def kernel_info(self, kernel: cl.Kernel, query: str) -> int:
        return int(
            kernel.get_work_group_info(getattr(cl.kernel_work_group_info, query), self.device)
        )

    def driver_limit(self, kernel: cl.Kernel) -> int:
        """The largest group that the driver allows `kernel`."""
        limit = min(self.kernel_info(kernel, "WORK_GROUP_SIZE"), self.device.max_work_group_size)
        return max(1, min(limit, int(self.device.max_work_item_sizes[0])))

    def group_for(self, kernel: cl.Kernel, wanted: int) -> int:
        """The largest power of two, up to `wanted`, that `kernel` may safely use."""
        return power_of_two_below(min(wanted, self.group_cap, self.driver_limit(kernel)))

    def fits(self, kernel: cl.Kernel, group: Shape, local_bytes: int = 0) -> bool:
        sides = zip(group, self.device.max_work_item_sizes, strict=False)
        return (
            math.prod(group) <= min(self.group_cap, self.driver_limit(kernel))
            and all(side <= limit for side, limit in sides)
            and local_bytes <= self.local_bytes
        )

    @property
    def local_bytes(self) -> int:
        """The local memory that we ask for at most. Drivers keep a little for arguments."""
        return max(0, int(self.device.local_mem_size) - 128)

    def local(self, size: int) -> cl.LocalMemory:
        return cl.LocalMemory(size)

    def upload(self, data: Array) -> cl.Buffer:
        flags = cl.mem_flags.READ_WRITE | cl.mem_flags.COPY_HOST_PTR
        return cl.Buffer(self.context, flags, hostbuf=np.ascontiguousarray(data))

    def output(self, count: int, dtype: DTypeLike = np.uint32) -> cl.Buffer:
        return self.upload(poison(count, dtype))

    def write(self, buffer: cl.Buffer, data: Array) -> None:
        cl.enqueue_copy(self.queue, buffer, data)

    def read(self, buffer: cl.Buffer, dtype: DTypeLike = np.uint32) -> Array:
        data = poison(buffer.size // np.dtype(dtype).itemsize, dtype)
        cl.enqueue_copy(self.queue, data, buffer)
        return data

    def enqueue(self, launch: Launch) -> cl.Event:
        """Start a launch. Python's whole numbers are passed as uint."""
        for index, argument in enumerate(launch.arguments):
            launch.kernel.set_arg(index, np.uint32(argument) if type(argument) is int else argument)
        return cl.enqueue_nd_range_kernel(self.queue, launch.kernel, launch.items, launch.group)

    def run(self, kernel: cl.Kernel, items: Shape, group: Shape | None, *arguments: Any) -> None:
        self.enqueue(Launch(kernel, items, group, arguments))


def poison(count: int, dtype: DTypeLike) -> Array:
    return np.full(count * np.dtype(dtype).itemsize, POISON, np.uint8).view(dtype)


def power_of_two_below(limit: int) -> int:
    return 1 << max(limit.bit_length() - 1, 0)


def round_up(count: int, multiple: int) -> int:
    return -(-count // multiple) * multiple


def spun(seeds: Array, rounds: int | Array) -> Array:
    """What the prelude's `spin` returns: seed × f^n + (1 + f + ... + f^(n-1)), modulo 2^32."""
    factors = np.full(np.max(rounds) + 1, SPIN_FACTOR, np.uint32)
    factors[0] = 1
    powers = np.cumprod(factors, dtype=np.uint32)
    sums = np.cumsum(powers, dtype=np.uint32) - powers
    result: Array = seeds.astype(np.uint32) * powers[rounds] + sums[rounds]
    return result


def expect(found: ArrayLike, wanted: ArrayLike, what: str) -> None:
    """Refuse the samples of a kernel whose output is wrong."""
    if not np.array_equal(found, wanted):
        raise faults.StepError(f"{what} gave wrong output, so its samples mean nothing")
