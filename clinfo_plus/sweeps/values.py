"""The inputs of the sweeps: every combination of edge values, and seeded random ones."""

import functools
import itertools
from collections.abc import Iterator
from typing import Any

import numpy as np

from clinfo_plus.audit_tests.rig import DTYPES, Array

# Each count is a multiple of every width, and the first gives whole groups of 16 too.
CASES, CASES_IF_SLOW = 2304, 192
_EDGES = {1: 1200, 2: 40, 3: 12}  # of each argument, by the number of arguments


def _integer_edges(dtype: np.dtype[Any]) -> Iterator[int]:
    """The most telling come first."""
    info = np.iinfo(dtype)
    bits, root = info.bits, 1 << info.bits // 2
    yield from (0, 1, info.max, info.min, -1, 2, 7, info.max - 1, info.min + 1, -2)
    yield from (root, root - 1, -root, info.max // 2 + 1, info.max // 2, 3, bits, bits - 1)
    yield from (bits + 1, 31, 32, 33, -3, -7, info.max // 3, info.max // 3 * 2)
    # Around each power of two, and around the ties of a conversion to float and to double.
    for power in reversed(range(bits)):
        ties = (odd << power >> kept for kept in (24, 53) if power >= kept for odd in (1, 3))
        for extra, step, sign in itertools.product((0, *ties), (0, -1, 1), (1, -1)):
            yield sign * ((1 << power) + extra + step)


def _float_edges(dtype: np.dtype[Any]) -> Iterator[float]:
    info, whole = np.finfo(dtype), 2.0 ** np.finfo(dtype).nmant
    yield np.nan
    first = 0.0, 1.0, np.inf, info.max, info.tiny, 0.5, 2.0, 3.0, info.smallest_subnormal, 1.5, 2.5
    second = 1 + info.eps, 1 - info.epsneg, info.tiny * (1 - info.eps), whole + 1, 2 * whole, 0.1
    for value in (*first, *second, np.pi, 10.0, 127.0):
        yield from (value, -value)
    # The limits and the ties of conversions, and where functions change their method.
    powers = -150, -149, -126, -25, -24, -14, -1, 0, 7, 8, 15, 16, 23, 24, 31, 32, 52, 63, 64, 128
    near = [2.0**power + step for power in powers for step in (0, -0.5, 0.5, -1)]
    near += [1 + odd * 2.0**-kept for kept in (11, 24) for odd in (1, 3)]
    near += [65504, 65520, 3 * 2.0**-25, 0.25, 0.75, 3.5, 88.5, 103.5, 709.5, 745, 171.5, 35]
    for value in (*near, *(np.pi / 2 * n for n in (0.5, 1, 2, 3, 4, 100, 10001))):
        at = dtype.type(value)
        for each in (at, *np.nextafter(at, np.array([0, np.inf], dtype))):
            yield from (each, -each)


def _edges(dtype: np.dtype[Any], count: int) -> Array:
    if dtype.kind == "f":
        return np.array([*itertools.islice(_float_edges(dtype), count)], dtype)
    info = np.iinfo(dtype)
    fitting = dict.fromkeys(n for n in _integer_edges(dtype) if info.min <= n <= info.max)
    return np.array([*fitting][:count], dtype)


def _random(dtype: np.dtype[Any], random: np.random.Generator) -> Array:
    """Any bits are seldom near a tie, a small number or each other, so there are several kinds."""
    bits = np.frombuffer(random.bytes(CASES * dtype.itemsize), dtype)
    if dtype.kind != "f":
        kinds = [bits, bits >> random.integers(0, 8 * dtype.itemsize, CASES).astype(dtype)]
    else:
        sign, share = random.choice([-1.0, 1.0], CASES), random.random(CASES)
        scale = 2.0 ** random.integers(0, 26, CASES)
        short = np.rint((1 + share) * scale) / scale * 2.0 ** random.integers(-26, 66, CASES)
        usual = share, 8 * share, 2.0 ** (20 * share - 10), short
        # Signalling NaNs need not be supported.
        kinds = [np.where(np.isnan(bits), 1, bits), *(sign * each for each in usual)]
    return np.choose(random.integers(0, len(kinds), CASES), [k.astype(dtype) for k in kinds])


@functools.cache
def usual(elements: tuple[str, ...]) -> list[Array]:
    """An array for each argument. The cases are shuffled, so every kind reaches every lane."""
    random, dtypes = np.random.default_rng(0), [DTYPES[element] for element in elements]
    grid = np.meshgrid(*(_edges(dtype, _EDGES[len(dtypes)]) for dtype in dtypes))
    order = random.permutation(CASES)
    return [
        np.append(edges, _random(dtype, random))[:CASES][order]
        for edges, dtype in zip(grid, dtypes, strict=True)
    ]


def uniform(low: float, high: float, like: Array, seed: int) -> Array:
    return np.random.default_rng(seed).uniform(low, high, like.shape).astype(like.dtype)
