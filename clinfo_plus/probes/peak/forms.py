"""The kernels that reach for a peak. Each form of one knows its operations and its answer."""

import abc
import functools
from pathlib import Path

import numpy as np
import pyopencl as cl

from clinfo_plus.device import faults
from clinfo_plus.device.bench import MAX_LOOP, SPIN_FACTOR, Array, Bench, Launch, Program, expect
from clinfo_plus.probes.language.experiment import DIALECT

PLAIN, HALF, MATRIX = (
    Path(__file__).with_name(f"{name}.cl") for name in ("peak", "half", "matrix")
)
CHAINS, STEPS = 12, 16  # as in the kernels
GROUP = 256


class Form(abc.ABC):
    """Every group does the same work, so one group's answer is all that the host computes."""

    name: str
    program: Program
    kernel_name: str
    rounds: range
    operations: int  # for each work-item in each round
    width = 1  # the results of each work-item
    result_type: type = np.float32

    def open(self, bench: Bench) -> None:
        self._bench = bench
        self.kernel: cl.Kernel = bench.kernel(self.program[0], self.kernel_name, self.program[1])
        self.group = bench.group_for(self.kernel, 16 if bench.on_cpu and self.width > 2 else GROUP)
        self.output = functools.cache(lambda n: bench.output(n * self.width, self.result_type))
        self.fill()

    @abc.abstractmethod
    def fill(self) -> None:
        """Make the inputs."""

    @abc.abstractmethod
    def launch(self, items: int, rounds: int) -> Launch: ...

    @abc.abstractmethod
    def answer(self, rounds: int) -> Array: ...

    def check(self, items: int, rounds: int) -> None:
        """Check what the last such launch wrote."""
        found = self._bench.read(self.output(items), self.result_type).reshape(
            items // self.group, -1
        )
        expect(
            [found.min(axis=0), found.max(axis=0)],
            [self.answer(rounds)] * 2,
            f"the {self.name} kernel",
        )


class Plain(Form):
    kernel_name, rounds = "multiply_add", range(32, MAX_LOOP)

    def __init__(self, element: str, width: int, options: str = "") -> None:
        self.name, self.width = f"{element}{width if width > 1 else ''}", width
        self.result_type = {"float": np.float32, "double": np.float64, "uint": np.uint32}[element]
        self._integers = element == "uint"
        options = "-DINTEGERS" if self._integers else options
        self.program = PLAIN, f"-DT={element} -DV={self.name} {options}".strip()
        self.operations = 2 * CHAINS * STEPS * width

    def fill(self) -> None:
        self._starts: Array = (np.arange(self.group * self.width) % 251).astype(self.result_type)
        self._source = self._bench.upload(self._starts)

    def launch(self, items: int, rounds: int) -> Launch:
        factor, addend = map(self.result_type, (SPIN_FACTOR if self._integers else 1, 1))
        arguments = self._source, self.output(items), factor, addend, rounds
        return Launch(self.kernel, (items,), (self.group,), arguments)

    def answer(self, rounds: int) -> Array:
        if not self._integers:
            return np.asarray(CHAINS * (self._starts + STEPS * rounds) + sum(range(CHAINS)))
        # One step of all the chains is a matrix, modulo 2^32.
        step = np.eye(CHAINS, dtype=np.uint32)
        for chain in range(CHAINS):
            step[chain] = step[chain] * np.uint32(SPIN_FACTOR) + step[(chain + 1) % CHAINS]
        chains = self._starts + np.arange(CHAINS, dtype=np.uint32)[:, None]
        return np.asarray((np.linalg.matrix_power(step, STEPS * rounds) @ chains).sum(0, np.uint32))


class Half(Form):
    kernel_name, rounds = "multiply_add_halves", range(1, 256)
    _TURN = 1024  # steps

    def __init__(self, width: int, *, ptx: bool = False) -> None:
        self.name, self.width = "fma.rn.f16x2" if ptx else f"half{width}", width
        self.program = (DIALECT, HALF), f"-DWIDTH={width}" + (" -DPTX" if ptx else "")
        self.operations = 2 * CHAINS * self._TURN * width

    def fill(self) -> None:
        self._starts = self._bench.random.integers(0, 256, (self.group, CHAINS, self.width))
        constants = np.repeat([1, 1, -1], self.width)
        self._inputs = [self._bench.upload(a.astype(np.float16)) for a in (self._starts, constants)]

    def launch(self, items: int, rounds: int) -> Launch:
        arguments = *self._inputs, self.output(items), rounds, self._TURN // STEPS
        return Launch(self.kernel, (items,), (self.group,), arguments)

    def answer(self, rounds: int) -> Array:
        ups = (rounds + 1) // 2 * CHAINS * self._TURN
        return np.asarray(rounds * self._starts.sum(axis=1).ravel() + ups)


class Matrix(Form):
    """With every element of a fragment alike, the answer is the same in any vendor's layout."""

    kernel_name, rounds = "multiply_matrices", range(8, 4096)
    # By instruction: the length of its dot products, and the sums that each work-item holds.
    SHAPES = (
        ("MMA_K16", 16, 4),
        ("MMA_K8", 8, 4),
        ("WMMA", 16, 8),
        ("WMMA_W64", 16, 4),
        ("WMMA_GFX12", 16, 8),
        ("WMMA_GFX12_W64", 16, 4),
        ("MFMA", 16, 4),
        ("XMX_8", 16, 8),
        ("XMX_16", 16, 8),
    )
    _A, _B = (1, 2, -1, 0.5), (1, 0.5)

    def __init__(self, name: str) -> None:
        [(depth, sums)] = [shape[1:] for shape in self.SHAPES if shape[0] == name]
        self.name, self.program = name.lower(), ((DIALECT, MATRIX), f"-D{name}")
        self._products = 4 * depth * sums  # in a round, for each pair of fragments
        self.operations = 2 * self._products * len(self._A) * len(self._B)

    def fill(self, fragments: Array | None = None) -> None:
        if self.group < 64:
            raise faults.ProbeError("matrix instructions need larger groups")
        alike = np.tile(np.repeat([*self._A, *self._B], 16), self.group)
        self._source = self._bench.upload(
            (alike if fragments is None else fragments).astype(np.float16)
        )

    def fill_at_random(self) -> None:
        """RDNA 3 requires every 16 work-items of a wave to hold the same fragments."""
        distinct = 16 if self.name in ("wmma", "wmma_w64") else self.group
        fragments = self._bench.random.uniform(-1, 1, distinct * 6 * 16)
        self.fill(np.tile(fragments, self.group // distinct))

    def launch(self, items: int, rounds: int) -> Launch:
        return Launch(
            self.kernel, (items,), (self.group,), (self._source, self.output(items), rounds)
        )

    def answer(self, rounds: int) -> Array:
        return np.full(self.group, rounds * self._products * sum(self._A) * sum(self._B))
