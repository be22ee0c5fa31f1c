"""A loop of each primitive, built from the shipped clinfo_plus.cl, whose answer the host knows."""

import abc
import functools
import math
from pathlib import Path

import numpy as np
import pyopencl as cl

from clinfo_plus.device import faults
from clinfo_plus.device.bench import Array, Launch, Program, Shape
from clinfo_plus.device.feature_tests import expect
from clinfo_plus.device.session import Session
from clinfo_plus.probes.primitives import buffers, key
from clinfo_plus.probes.primitives.table import PRIMITIVES
from clinfo_plus.profile.kinds import variable

SOURCE = (
    Path(__file__).parents[2] / "include/clinfo_plus.cl",
    Path(__file__).with_name("primitives.cl"),
)
GROUP = 256
CELLS = 4096
# In the host's memory each try crosses the bus, so all on one cell would take too long.
CONTENDED_CELLS = 32
# The error that a sum may have, in units of its type's epsilon. For floats that is 2e-6.
MOST_ERROR = 16


def program(primitive: str, method: str, language: str, *, doubles: bool = False) -> Program:
    """With the macro that the profile's options would define.

    It does not build on a chip where the method is unsafe, whoever asked for that method.
    """
    name, how = primitive.upper(), method.upper()
    options = f"-D{variable(key(primitive))}_{how} -D{name}=CLP_{name}_BY_{how}"
    return SOURCE, f"{options}{' -DDOUBLES' * doubles} {language}".strip()


def program_for(session: Session, primitive: str, method: str, language: str) -> Program:
    return program(primitive, method, language, doubles=_has_doubles(session))


def _has_doubles(session: Session) -> bool:
    """If a profile has invented them, that is a fault of another value."""
    listed = session.value("fp64.extension") in session.bench.extensions
    return bool(session.value("fp64.supported")) and listed


class Loop(abc.ABC):
    """`launch` only runs it. `check` runs it too, and raises ProbeError if it was wrong."""

    rounds = range(4, 2048)
    calls_per_round = 1
    name: str  # of its kernel

    def __init__(self, session: Session, built_from: Program) -> None:
        self._session, self._bench = session, (bench := session.bench)
        self.kernel = bench.kernel(built_from[0], self.name, built_from[1])
        self.group = bench.group_for(self.kernel, min(GROUP, bench.limits.local_bytes // 4))
        self._output = functools.cache(bench.output)

    @abc.abstractmethod
    def launch(self, items: int, rounds: int) -> Launch: ...

    @abc.abstractmethod
    def check(self, items: int, rounds: int) -> None: ...

    def check_briefly(self) -> None:
        self.check(2 * self.group, 3)

    def check_edges(self) -> None:
        """Cases that the timed loop does not meet."""
        self.check(self.group, 1)


class _AtomicAdd(Loop):
    dtype: type

    def __init__(self, session: Session, built_from: Program) -> None:
        super().__init__(session, built_from)
        self._zeros: Array = np.zeros(CELLS, self.dtype)
        self._cells = self._bench.upload(self._zeros)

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

    def check_briefly(self) -> None:
        super().check_briefly()
        for cells in buffers.of_each_kind(self._session, self.dtype):
            self._check_on(cells)

    def _check_on(self, cells: buffers.Zeros) -> None:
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


class AddFloat(_AtomicAdd):
    name, dtype = "use_atomic_add_float", np.float32


class AddDouble(_AtomicAdd):
    name, dtype = "use_atomic_add_double", np.float64


class Dot4(Loop):
    name = "use_dot4"
    rounds, calls_per_round = range(16, 512), 32
    _WEIGHTS = np.array([-128, 127, -3, 5], np.int8)

    def __init__(self, session: Session, built_from: Program) -> None:
        super().__init__(session, built_from)
        bench = self._bench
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


class GroupSum(Loop):
    """The method serves doubles too, so it must be right for both."""

    name = "use_group_sum"
    dtype: type = np.float32
    # Mesa's llvmpipe ends loops after 65,535 iterations in all.
    rounds = range(4, 128)

    def __init__(self, session: Session, built_from: Program) -> None:
        super().__init__(session, built_from)
        bench, self._bytes = self._bench, np.dtype(self.dtype).itemsize
        room = bench.limits.local_bytes // (2 * self._bytes)
        self._largest = max(min(bench.group_cap, bench.driver_limit(self.kernel), room), 1)
        self.group = bench.group_for(self.kernel, min(self.group, self._largest))
        self._values: Array = bench.random.integers(0, 8, 2 * self._largest).astype(self.dtype)
        self._source, self._built_from = bench.upload(self._values), built_from

    def _launch(self, source: cl.Buffer, shape: Shape, groups: int, rounds: int) -> Launch:
        size = math.prod(shape)
        out, scratch = (
            self._output(groups * size, self.dtype),
            self._bench.local(self._bytes * size),
        )
        items = groups * shape[0], *shape[1:]
        return Launch(self.kernel, items, shape, (source, out, scratch, rounds))

    def _sum(self, source: cl.Buffer, shape: Shape, groups: int, rounds: int) -> float:
        """What every work-item got."""
        self._bench.enqueue(launch := self._launch(source, shape, groups, rounds))
        found = self._bench.read(launch.arguments[1], self.dtype)
        expect(found.min(), found.max())
        return float(found[0])

    def _check(self, shape: Shape, groups: int, rounds: int) -> None:
        size = math.prod(shape)
        first, other = self._values[: 2 * size].reshape(2, size).sum(axis=1)
        wanted = rounds // 2 * other + rounds % 2 * first
        expect(self._sum(self._source, shape, groups, rounds), wanted)

    def launch(self, items: int, rounds: int) -> Launch:
        return self._launch(self._source, (self.group,), items // self.group, rounds)

    def check(self, items: int, rounds: int) -> None:
        self._check((self.group,), items // self.group, rounds)

    def _check_accuracy(self, shape: Shape) -> None:
        """Equal terms all round the same way, so their errors add up."""
        size = math.prod(shape)
        tenths: Array = np.full(2 * size, 0.1, self.dtype)
        found = self._sum(self._bench.upload(tenths), shape, 2, 1)
        error = abs(found / math.fsum(tenths[:size]) - 1)
        if error > MOST_ERROR * np.finfo(tenths.dtype).eps:
            raise faults.ProbeError(f"a sum of {size} has a relative error of {error:.1e}")

    def _check_shapes(self, *small: Shape) -> None:
        """A driver that adds whole vectors in a wide group may add one by one in a narrow one."""
        rows = min(self._largest // 3, self._bench.limits.group_sides[1])
        for shape in (*small, (1, max(rows - 1, 0) | 1, 3), (self._largest,)):
            if math.prod(shape) <= self._largest and self._bench.fits(self.kernel, shape):
                self._check(shape, 2, 3)
                if shape not in small:
                    self._check_accuracy(shape)

    def check_edges(self) -> None:
        self._check_shapes((1,), (7, 3), (5, 5, 3))
        if _has_doubles(self._session):
            _GroupSumOfDoubles(self._session, self._built_from)._check_shapes((5, 5, 3))


class _GroupSumOfDoubles(GroupSum):
    name, dtype = "use_group_sum_double", np.float64


def loop(session: Session, primitive: str, method: str, language: str) -> Loop:
    kind: type[Loop] = globals()[PRIMITIVES[primitive].loop]
    return kind(session, program_for(session, primitive, method, language))
