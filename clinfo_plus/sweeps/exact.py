"""The math functions that numpy lacks, in long doubles, with OpenCL's special cases."""

import ctypes
from collections.abc import Callable
from typing import Any

import numpy as np

from clinfo_plus.audit_tests.rig import Array
from clinfo_plus.sweeps.allowed import Exact

PI = 4 * np.arctan(Exact(1))


class _LongDouble(ctypes.c_longdouble):
    """ctypes would turn its own type into a Python float."""


def of_libm(name: str) -> Callable[..., Array]:
    """The C library's function, for the type of its arguments."""

    def call(*arguments: Array) -> Array:
        dtype = arguments[0].dtype
        kinds: dict[str, Any] = {"f": ctypes.c_float, "d": ctypes.c_double, "g": _LongDouble}
        kind, ending = kinds[dtype.char], {"f": "f", "d": "", "g": "l"}[dtype.char]
        function = ctypes.CFUNCTYPE(kind, *[kind] * len(arguments))(
            (name + ending, ctypes.CDLL("libm.so.6"))
        )
        columns = ((kind * each.size).from_buffer_copy(each.tobytes()) for each in arguments)
        results = (kind * arguments[0].size)(*map(function, *columns))
        return np.frombuffer(results, dtype).reshape(arguments[0].shape)

    return call


def sinpi(x: Array) -> Array:
    """The reduction is exact, so the error stays small beside each zero."""
    whole = np.rint(x)
    result = np.sin(PI * (x - whole)) * np.where(whole % 2, -1, 1)
    return np.where(result == 0, np.copysign(0, x), result)


def cospi(x: Array) -> Array:
    whole = np.rint(x)
    result = np.sin(PI * (0.5 - abs(x - whole))) * np.where(whole % 2, -1, 1)
    return np.where(result == 0, 0, result)


def powr(x: Array, y: Array) -> Array:
    undefined = (x < 0) | np.isnan(x) | np.isnan(y) | (x == 1) & np.isinf(y)
    return np.where(undefined | (y == 0) & ((x == 0) | np.isinf(x)), np.nan, abs(x) ** y)


def rootn(x: Array, n: Array) -> Array:
    root = abs(x) ** (1 / n)
    even = np.where((x < 0) | (n == 0), np.nan, root)
    return np.where(n % 2, np.copysign(root, x), even)


def round_away(x: Array) -> Array:
    whole = np.trunc(x)
    return np.where(abs(x - whole) >= 0.5, whole + np.sign(x), whole)


def fract(x: Array) -> Array:
    below_one = 1 - np.finfo(x.dtype).epsneg
    return np.where(
        (x == 0) | np.isinf(x), np.copysign(0, x), np.minimum(x - np.floor(x), below_one)
    )


def logb(x: Array) -> Array:
    ordinary = np.isfinite(x) & (x != 0)
    return np.where(ordinary, np.frexp(x)[1] - 1, np.log2(abs(x)))


def fdim(x: Array, y: Array) -> Array:
    return np.where(x <= y, 0, x - y)


def remquo(x: Array, y: Array) -> tuple[Array, Array]:
    """The remainder, and the low seven bits of the quotient with its sign."""
    size = abs(y.astype(Exact))
    rest = np.fmod(abs(x), 128 * size)
    count = np.rint(rest / size)
    remainder = np.where(count == 0, rest, rest - count * size) * np.copysign(1, x)
    return remainder, np.nan_to_num(count % 128 * np.sign(x) * np.sign(y))


def by_magnitude(pick: Callable[[Array, Array], Array], x: Array, y: Array) -> Array:
    """maxmag if `pick` is fmax, and minmag if it is fmin."""
    differ = (abs(x) < abs(y)) | (abs(x) > abs(y))
    return np.where(differ, np.where(pick(abs(x), abs(y)) == abs(x), x, y), pick(x, y))
