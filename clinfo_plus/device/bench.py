"""One open device: building kernels, moving data and launching, always within its limits."""

import math
import os
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyopencl as cl
from numpy.typing import ArrayLike, DTypeLike, NDArray

from clinfo_plus.device import api, faults, queries

Array = NDArray[Any]
Shape = tuple[int, ...]
Source = Path | tuple[Path, ...]
Program = tuple[Source, str]  # with its build options

# What outputs hold before a launch, so that a kernel which does nothing is seen.
POISON = 0xA5

MOST_BUILDS = 8  # at once; each takes about 100 MB
SPIN_FACTOR = 1664525
# Mesa's llvmpipe silently ends a work-item's loops after 65,535 iterations in all.
MAX_LOOP = 1 << 14

PRELUDE, BASIC = (Path(__file__).with_name(name) for name in ("prelude.cl", "basic.cl"))
_INFO = cl.kernel_work_group_info
_REFUSALS = cl.status_code.OUT_OF_RESOURCES, cl.status_code.INVALID_WORK_GROUP_SIZE


class Launch(NamedTuple):
    kernel: cl.Kernel
    items: Shape
    group: Shape | None
    arguments: Sequence[Any]


class Bench:
    def __init__(
        self,
        device: cl.Device,
        options: str = "",
        before_launch: Callable[[str], None] = lambda kernel: None,
    ) -> None:
        """`options` are added to every build."""
        if not queries.answers(device):
            raise faults.ProbeError("the driver lists it, but answers no query about it")
        self.device, self.options, self._before_launch = device, options, before_launch
        # Intel's runtime frees a context that Python does not hold.
        self.context = cl.Context([device])
        self.queue = api.create_queue(self.context, device)
        self.on_cpu = queries.type_of(device) == "cpu"
        self.extensions = queries.extensions(device)
        self.claims = queries.claims(device)
        self.limits = queries.limits(device)
        self.random = np.random.default_rng()
        # The largest group that has not been seen to fail.
        self.group_cap = self.limits.group_size
        # By kernel, the smallest group that the driver allowed and then refused to launch.
        self.refused: dict[int, int] = {}
        self.build_failed = False
        # A failed build is remembered too: it can take as long as a good one.
        self._programs: dict[Program, cl.Program | str] = {}
        self._kernels: dict[tuple[Source, str, str], cl.Kernel] = {}
        self._names: dict[int, str] = {}
        self._twins: list[cl.Kernel] = []  # held, so that no other kernel gets their handles

    def kernel(self, source: Source, name: str, options: str = "") -> cl.Kernel:
        """A kernel from one file or several, after the prelude."""
        if isinstance(program := self._built((source, options)), str):
            self.build_failed = True
            raise faults.BuildError(name, program)
        if (source, options, name) not in self._kernels:
            kernel = self._kernels[source, options, name] = api.create_kernel(program, name)
            # Every experiment launches the basic kernels, so they are never singled out.
            if source != BASIC:
                self._names[kernel.int_ptr] = name + (" on doubles" if "_fp64" in options else "")
        return self._kernels[source, options, name]

    def twin(self, kernel: cl.Kernel) -> cl.Kernel:
        """A new kernel object for the same function, which has never had an argument."""
        source, options, name = next(key for key, made in self._kernels.items() if made is kernel)
        self._twins.append(twin := api.create_kernel(self._programs[source, options], name))
        self._names[twin.int_ptr] = self._names[kernel.int_ptr]
        return twin

    def build_all(self, programs: Iterable[Program]) -> None:
        """Build programs side by side, so that `kernel` finds them ready."""
        due = [each for each in dict.fromkeys(programs) if each not in self._programs]
        plain = [each for each in due if not each[1]]
        with ThreadPoolExecutor(min(len(os.sched_getaffinity(0)), MOST_BUILDS)) as pool:
            together = pool.submit(self.build_as_one, plain)
            [*pool.map(self._built, (each for each in due if each not in plain))]
            together.result()
            [*pool.map(self._built, plain)]

    def build_as_one(self, programs: Sequence[Program]) -> None:
        """Most of a build's time is a fixed cost, and some drivers make only one at a time.

        If they do not build together, each is built alone when it is needed.
        """
        files = dict.fromkeys(path for source, _ in programs for path in _paths(source))
        options = dict.fromkeys(word for _, options in programs for word in options.split())
        if programs and not isinstance(built := self._build((*files,), " ".join(options)), str):
            for program in programs:
                self._programs.setdefault(program, built)

    def _built(self, program: Program) -> cl.Program | str:
        if program not in self._programs:
            self._programs[program] = self._build(*program)
        return self._programs[program]

    def _build(self, files: Source, options: str) -> cl.Program | str:
        """The program, or the build log."""
        try:
            return api.build(
                self.context, self.device, text_of(files), f"{options} {self.options}".strip()
            )
        except faults.DriverError as error:
            if faults.is_transient(error):
                raise
            return str(error)

    def preferred_multiple(self, kernel: cl.Kernel) -> int | None:
        return api.kernel_size(kernel, self.device, _INFO.PREFERRED_WORK_GROUP_SIZE_MULTIPLE)

    def sub_group_size(self, kernel: cl.Kernel, group: int) -> int | None:
        """What the driver reports for `kernel` in groups of that size."""
        return api.sub_group_size(kernel, self.device, group) if self.claims.sub_groups else None

    def reported_limit(self, kernel: cl.Kernel) -> int:
        """The largest group that the driver says it allows `kernel`."""
        own = api.kernel_size(kernel, self.device, _INFO.WORK_GROUP_SIZE) or self.limits.group_size
        return max(1, min(own, self.limits.group_size, self.limits.group_sides[0]))

    def driver_limit(self, kernel: cl.Kernel) -> int:
        """The same, or less if the driver has since refused to launch it."""
        refused = self.refused.get(kernel.int_ptr)
        return power_of_two_below(refused - 1) if refused else self.reported_limit(kernel)

    def group_for(self, kernel: cl.Kernel, wanted: int) -> int:
        """The largest power of two, up to `wanted`, that `kernel` may safely use."""
        return power_of_two_below(min(wanted, self.group_cap, self.driver_limit(kernel)))

    def fits(self, kernel: cl.Kernel, group: Shape, local_bytes: int = 0) -> bool:
        sides = zip(group, self.limits.group_sides, strict=False)
        return (
            math.prod(group) <= min(self.group_cap, self.driver_limit(kernel))
            and all(side <= limit for side, limit in sides)
            and local_bytes <= self.limits.local_bytes
        )

    def local(self, size: int) -> cl.LocalMemory:
        return cl.LocalMemory(size)

    def upload(self, data: Array) -> cl.Buffer:
        flags = cl.mem_flags.READ_WRITE | cl.mem_flags.COPY_HOST_PTR
        return cl.Buffer(self.context, flags, hostbuf=np.ascontiguousarray(data))

    def allocate(self, size: int) -> cl.Buffer:
        return cl.Buffer(self.context, cl.mem_flags.READ_WRITE, size)

    def sub_buffer(self, buffer: cl.Buffer, origin: int, size: int) -> cl.Buffer:
        return buffer.get_sub_region(origin, size)

    def output(self, count: int, dtype: DTypeLike = np.uint32) -> cl.Buffer:
        return self.upload(poison(count, dtype))

    def write(self, buffer: cl.Buffer, data: Array, offset: int = 0) -> None:
        cl.enqueue_copy(self.queue, buffer, data, dst_offset=offset)

    def read(self, buffer: cl.Buffer, dtype: DTypeLike = np.uint32) -> Array:
        data = poison(buffer.size // np.dtype(dtype).itemsize, dtype)
        cl.enqueue_copy(self.queue, data, buffer)
        return data

    def read_result(self, buffer: cl.Buffer, wanted: Array) -> Array:
        """Read a buffer that should hold `wanted`. A bug report records both."""
        return self.read(buffer, wanted.dtype)

    def enqueue(self, launch: Launch) -> cl.Event:
        """Start a launch. Python's whole numbers are passed as uint."""
        if name := self._names.get(launch.kernel.int_ptr):
            self._before_launch(name)
        for index, argument in enumerate(launch.arguments):
            launch.kernel.set_arg(index, np.uint32(argument) if type(argument) is int else argument)
        try:
            return cl.enqueue_nd_range_kernel(self.queue, launch.kernel, launch.items, launch.group)
        except cl.Error as error:
            size = math.prod(launch.group or ())
            whole = all(
                n % side == 0 for n, side in zip(launch.items, launch.group or (), strict=False)
            )
            allowed = 1 < size <= self.driver_limit(launch.kernel)
            if faults.code_of(error) in _REFUSALS and whole and allowed:
                self.refused[launch.kernel.int_ptr] = size
                raise faults.GroupRefusedError from error
            raise

    def run(self, kernel: cl.Kernel, items: Shape, group: Shape | None, *arguments: Any) -> None:
        self.enqueue(Launch(kernel, items, group, arguments))


def _paths(files: Source) -> tuple[Path, ...]:
    return files if isinstance(files, tuple) else (files,)


def text_of(files: Source) -> str:
    return "".join(path.read_text() for path in (PRELUDE, *_paths(files)))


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
        raise faults.WrongOutputError(f"{what} gave wrong output, so its samples mean nothing")
