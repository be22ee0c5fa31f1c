"""The element types of the self-test, each with its program and its test data."""

from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyopencl as cl

from clinfo_plus.device.bench import Array, Bench, Program


class Element(NamedTuple):
    name: str
    dtype: np.dtype[Any]
    exact_bits: int  # whole numbers up to this size add without rounding or overflow
    options: str = ""

    @property
    def program(self) -> Program:
        """One program for each type, because a build costs far more than the tests do."""
        names = "transpose.cl", "reduce.cl", *(["scan.cl"] if self.name == "int" else [])
        return tuple(map(Path(__file__).with_name, names)), f"-DT={self.name} {self.options}"

    def kernel(self, bench: Bench, name: str) -> cl.Kernel:
        return bench.kernel(self.program[0], name, self.program[1])

    def any_bits(self, bench: Bench, shape: tuple[int, ...]) -> Array:
        """Values that use every bit. No NaN or denormal, which sound hardware may alter."""
        return bench.random.uniform(-(2**31), 2**31 - 1, shape).astype(self.dtype)

    def summands(self, bench: Bench, count: int) -> Array:
        """Whole numbers, as large as they can be with every partial sum exact in any order."""
        limit = 2**self.exact_bits // count
        return bench.random.integers(1, max(limit, 2), count).astype(self.dtype)


INT = Element("int", np.dtype(np.int32), 31)
FLOAT = Element("float", np.dtype(np.float32), 24)


def double(extension: str) -> Element:
    return Element("double", np.dtype(np.float64), 53, f"-DUSE_{extension}")
