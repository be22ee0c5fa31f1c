"""What a row of a sweep's table is."""

import re
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from clinfo_plus.audit_tests.rig import DTYPES, Array

WIDTHS = (1, 2, 3, 4, 8, 16)
VECTORS = WIDTHS[1:]

INTEGERS = tuple(name for name, dtype in DTYPES.items() if dtype.kind != "f")
FLOATS = ("float", "double")


class Operand(NamedTuple):
    element: str
    lanes: int

    @classmethod
    def of(cls, name: str, width: int) -> "Operand":
        """`name` is as in the specification: `intn` has the width, and `int` or `int4` its own."""
        element, lanes = re.findall(r"([a-z]+?)(n|\d*)$", name)[0]
        return cls(element, width if lanes == "n" else int(lanes or 1))

    @property
    def dtype(self) -> np.dtype[Any]:
        return DTYPES[self.element]

    def __str__(self) -> str:
        return f"{self.element}{suffix(self.lanes)}"


class Sweep(NamedTuple):
    """One overload of a built-in or an operator, in several widths."""

    name: str
    arguments: Sequence[str]  # their types, as Operand.of reads them
    result: str
    # From arrays with a row for each work-item, to the one right result or to an Allowed.
    reference: Callable[..., Any]
    # The expression, in {a}, {b} and {c}; by default a call. {n} is the width in a name.
    # A statement instead sets {out}, or uses the pointers {source} and {target}.
    code: str = ""
    widths: Sequence[int] = WIDTHS
    domain: Callable[..., Array] | None = None  # of the inputs that the specification covers
    inputs: Callable[..., Sequence[Array]] | None = None  # from the usual ones to its own
    variant: str = ""  # tells it from another row with the same name and arguments
    since: tuple[int, int] = (1, 1)  # the version of OpenCL that requires it
    full_profile: bool = False  # whether the embedded one leaves its result to the driver
    language: bool = False  # whether it needs a -cl-std of that version
    lanewise: bool = True  # whether each lane depends only on that lane of the arguments
    packed: bool = False  # whether vectors of three lie in memory with no gap
    flushes: bool = False  # whether it may flush denormals on any device
    cost: int = 1  # of compiling one lane, roughly


def suffix(width: int) -> str:
    return "" if width == 1 else str(width)


def signed(element: str) -> str:
    """The signed integer type of the same size."""
    return {1: "char", 2: "short", 4: "int", 8: "long"}[DTYPES[element].itemsize]


def unsigned(element: str) -> str:
    return f"u{signed(element)}"
