"""What integers and floats share: comparisons, and the built-ins that pick bits or lanes."""

import functools
import itertools
import operator
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from clinfo_plus.audit_tests.rig import DTYPES, Array
from clinfo_plus.sweeps.table import INTEGERS, VECTORS, Sweep, signed, unsigned

_COMPARISONS: dict[str, tuple[str, Callable[..., Any]]] = {
    "equal": ("==", operator.eq),
    "not_equal": ("!=", operator.ne),
    "less": ("<", operator.lt),
    "less_equal": ("<=", operator.le),
    "greater": (">", operator.gt),
    "greater_equal": (">=", operator.ge),
    "logical_and": ("&&", np.logical_and),
    "logical_or": ("||", np.logical_or),
}


def with_scalars(row: Sweep, *places: int) -> Iterator[Sweep]:
    """The row, and its overload in which those arguments of a vector's are scalars."""
    arguments = [each[:-1] if at in places else each for at, each in enumerate(row.arguments)]
    yield from (row, row._replace(arguments=arguments, widths=VECTORS))


def truth(
    name: str, element: str, count: int, test: Callable[..., Any], code: str = ""
) -> Iterator[Sweep]:
    """True is 1 for scalars, and -1 for vectors."""
    row = Sweep(name, [f"{element}n"] * count, "intn", test, code, widths=(1,))
    yield row
    yield row._replace(
        result=f"{signed(element)}n", reference=lambda *x: -1 * test(*x), widths=VECTORS
    )


def _bitselect(a: Array, b: Array, c: Array) -> Array:
    x, y, mask = (each.view(f"u{a.itemsize}") for each in (a, b, c))
    return np.asarray(x & ~mask | y & mask).view(a.dtype)


def _top_bit(mask: Array) -> Array:
    return mask.view(f"i{mask.itemsize}") < 0


def _shuffled(*arguments: Array) -> Array:
    lanes, mask = np.hstack(arguments[:-1]), arguments[-1]
    return np.take_along_axis(lanes, (mask % lanes.shape[1]).astype(int), axis=1)


def _across(test: Callable[..., Any], a: Array) -> Any:
    return test(a < 0, axis=1, keepdims=True)


def _mostly(usual: int, a: Array) -> list[Array]:
    """Random lanes would seldom all agree."""
    return [np.where(a % 7, a.dtype.type(usual), a)]


def shuffles(element: str) -> Iterator[Sweep]:
    for name, count in (("shuffle", 1), ("shuffle2", 2)):
        for lanes, picks in itertools.product((2, 4, 8, 16), repeat=2):
            arguments = [f"{element}{lanes}"] * count + [f"{unsigned(element)}{picks}"]
            widths = (max(lanes, picks),)
            row = Sweep(name, arguments, f"{element}{picks}", _shuffled, widths=widths, cost=3)
            yield row._replace(lanewise=False)


def sweeps(element: str) -> Iterator[Sweep]:
    vector = f"{element}n"
    for name, (sign, test) in _COMPARISONS.items():
        # OpenCL C has allowed logical operators on floats in some releases and not in others.
        if element in INTEGERS or not name.startswith("logical"):
            yield from truth(f"operator_{name}", element, 2, test, f"{{a}} {sign} {{b}}")
    if element in INTEGERS:
        yield from truth("operator_logical_not", element, 1, np.logical_not, "!{a}")
    yield Sweep("bitselect", [vector] * 3, vector, _bitselect)
    forms = [
        ("operator_conditional", signed(element), "{c} ? {b} : {a}"),
        ("select", signed(element), ""),
        ("select", unsigned(element), ""),
    ]
    for name, mask, code in forms:
        arguments = [vector, vector, f"{mask}n"]
        yield Sweep(name, arguments, vector, lambda a, b, c: np.where(c, b, a), code, (1,))
        yield Sweep(
            name, arguments, vector, lambda a, b, c: np.where(_top_bit(c), b, a), code, VECTORS
        )
    if DTYPES[element].kind == "i":
        for name, test, usual in (("any", np.any, 0), ("all", np.all, -1)):
            reference, inputs = functools.partial(_across, test), functools.partial(_mostly, usual)
            yield Sweep(name, [vector], "int", reference, inputs=inputs, lanewise=False)
    yield from shuffles(element)
