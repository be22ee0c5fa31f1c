"""A loop of each primitive, built from the shipped clinfo_plus.cl, whose answer the host knows."""

import abc
import functools
import math
from pathlib import Path

import numpy as np
import pyopencl as cl

from clinfo_plus.device import faults
from clinfo_plus.device.bench import Array, Bench, Launch, Program, Shape
from clinfo_plus.device.feature_tests import expect
from clinfo_plus.probes.primitives import OPTIONS, PORTABLE, key
from clinfo_plus.probes.primitives.buffers import Zeros
from clinfo_plus.profile.kinds import variable

SOURCE = (
    Path(__file__).parents[2] / "include/clinfo_plus.cl",
    Path(__file__).with_name("primitives.cl"),
)
GROUP = 256
CELLS = 4096
# In the host's memory each try crosses the bus, so all on one cell would take too long.
CONTENDED_CELLS = 32


def program(primitive: str, method: str, language: str) -> Program:
    """With the macros that the profile's options would define.

    It does not build on a chip where the method is unsafe, whoever asked for that method.
    """
    macros = [primitive.upper(), f"{variable(key(primitive))}_{method.upper()}"]
    macros += [variable(OPTIONS)] if language else []
    macros += ["NO_FALLBACK"] if method != PORTABLE else []
    return SOURCE, " ".join([*(f"-D{name}" for name in macros), language]).strip()


class Loop(abc.ABC):
    """`launch` only runs it. `check` runs it too, and raises ProbeError if it was wrong."""

    rounds = range(4, 2048)
    calls_per_round = 1
    kernel: cl.Kernel

    def __init__(self, bench: Bench, name: str, built_from: Program) -> None:
        self._bench = bench
        self.kernel = bench.kernel(built_from[0], name, built_from[1])
        self.group = bench.group_for(self.kernel, min(GROUP, bench.limits.local_bytes // 4))
        self._output = functools.cache(bench.output)

    @abc.abstractmethod
    def launch(self, items: int, rounds: int) -> Launch: ...

    @abc.abstractmethod
    def check(self, items: int, rounds: int) -> None: ...

    def check_edges(self) -> None:
        """Cases that the timed loop does not meet."""
        self.check(self.group, 1)


class AtomicAdd(Loop):
    def __init__(self, bench: Bench, built_from: Program, dtype: type) -> None:
        super().__init__(bench, "use_atomic_add", built_from)
        self.dtype = dtype
        self._zeros: Array = np.zeros(CELLS, dtype)
        self._cells = bench.upload(self._zeros)

    def launch(self, items: int, rounds: int) -> Launch:
        arguments = self._cells, self._output(2), CELLS - 1, 0, rounds
        return Launch(self.kernel, (items,), (self.group,), arguments)

    def check(self, items: int, rounds: int) -> None:
        self._bench.write(self._cells, self._zeros)
        self._bench.enqueue(self.launch(items, rounds))
        one_round = np.bincount(np.arange(items) % CELLS, minlength=CELLS)
        wanted = sum(np.roll(one_round, 97 * round) for round in range(rounds))
        expect(self._bench.read(self._cells, self.dtype), wanted)

    def check_edges(self) -> None:
        """All on one cell, where the old values must be each count once."""
        bench, dtype, items = self._bench, self.dtype, 2 * self.group
        cell, olds = bench.upload(self._zeros[:1]), bench.output(items, dtype)
        bench.run(self.kernel, (items,), (self.group,), cell, olds, 0, 1, 1)
        expect([*np.sort(bench.read(olds, dtype)), *bench.read(cell, dtype)], range(items + 1))

    def check_on(self, cells: Zeros) -> None:
        """With the old values and without, for which a chip may have two instructions."""
        bench, items = self._bench, 2 * self.group
        # NVIDIA's driver refuses a kernel that once had an SVM pointer and now has a buffer.
        kernel, olds = bench.twin(self.kernel), bench.output(items, self.dtype)
        for keep_olds in (1, 0):
            arguments = cells.argument, olds, CONTENDED_CELLS - 1, keep_olds, 1
            bench.run(kernel, (items,), (self.group,), *arguments)
        turns, places = np.divmod(np.arange(items), CONTENDED_CELLS)
        sums = cells.read()
        found = [*np.sort(bench.read(olds, self.dtype)), *sums]
        if found != [*turns, *2 * np.bincount(places, minlength=sums.size)]:
            raise faults.ProbeError(f"it gives wrong answers on {cells.kind}")


class _Dot4(Loop):
    rounds, calls_per_round = range(16, 512), 32
    _WEIGHTS = np.array([-128, 127, -3, 5], np.int8)

    def __init__(self, bench: Bench, built_from: Program) -> None:
        super().__init__(bench, "use_dot4", built_from)
        self._starts = bench.random.integers(-(2**31), 2**31, (self.group, 2, 4), np.int32)
        self._source = bench.upload(self._starts)

    def launch(self, items: int, rounds: int) -> Launch:
        arguments = self._source, self._output(items), self._WEIGHTS.view(np.uint32)[0], rounds
        return Launch(self.kernel, (items,), (self.group,), arguments)

    def check(self, items: int, rounds: int) -> None:
        self._bench.enqueue(self.launch(items, rounds))
        a, b = (self._starts[:, half].flatten() for half in range(2))
        weights = self._WEIGHTS.astype(np.float32)  # in which these sums are exact, and quick
        for _ in range(4 * rounds):
            a += (b.view(np.int8).reshape(-1, 4) @ weights).astype(np.int32)
            b += (a.view(np.int8).reshape(-1, 4) @ weights).astype(np.int32)
        wanted = np.bitwise_xor.reduce((a ^ b).reshape(-1, 4), axis=1)
        expect(
            self._bench.read(self._output(items), np.int32), np.tile(wanted, items // self.group)
        )


class _GroupSum(Loop):
    # Mesa's llvmpipe ends loops after 65,535 iterations in all, and one method has GROUP a call.
    rounds = range(4, 128)

    def __init__(self, bench: Bench, built_from: Program) -> None:
        super().__init__(bench, "use_group_sum", built_from)
        limits = bench.group_cap, bench.driver_limit(self.kernel), bench.limits.local_bytes // 8
        self._largest = max(min(limits), self.group)
        self._values = bench.random.integers(0, 8, 2 * self._largest).astype(np.float32)
        self._source = bench.upload(self._values)

    def _launch(self, shape: Shape, groups: int, rounds: int) -> Launch:
        size = math.prod(shape)
        arguments = self._source, self._output(groups * size), self._bench.local(4 * size), rounds
        return Launch(self.kernel, (groups * shape[0], *shape[1:]), shape, arguments)

    def _check(self, shape: Shape, groups: int, rounds: int) -> None:
        self._bench.enqueue(self._launch(shape, groups, rounds))
        size = math.prod(shape)
        first, other = self._values[: 2 * size].reshape(2, size).sum(axis=1)
        wanted = rounds // 2 * other + rounds % 2 * first
        found = self._bench.read(self._output(groups * size), np.float32)
        expect([found.min(), found.max()], [wanted] * 2)

    def launch(self, items: int, rounds: int) -> Launch:
        return self._launch((self.group,), items // self.group, rounds)

    def check(self, items: int, rounds: int) -> None:
        self._check((self.group,), items // self.group, rounds)

    def check_edges(self) -> None:
        for shape in ((1,), (7, 3), (5, 5, 3), (self._largest,)):
            if self._bench.fits(self.kernel, shape):
                self._check(shape, 2, 3)


def loop(bench: Bench, primitive: str, method: str, language: str) -> Loop:
    built_from = program(primitive, method, language)
    if primitive.startswith("atomic"):
        return AtomicAdd(bench, built_from, np.float32 if "float" in primitive else np.float64)
    return (_Dot4 if primitive == "dot4" else _GroupSum)(bench, built_from)
