"""The geometric built-ins.

Releases of the specification differ in their limits, so ours is twice the widest.
"""

import functools
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from clinfo_plus.audit_tests.rig import Array
from clinfo_plus.sweeps.allowed import Allowed, Exact, within, within_ulp
from clinfo_plus.sweeps.table import Sweep
from clinfo_plus.sweeps.values import uniform

_ULP, _FAST_ULP = 32, 16400
# Squares of the wide inputs overflow, which length, distance and normalize must survive.
_NARROW, _WIDE = 0.2, 0.7
_BLOCK = 48  # so many values in a row are whole vectors of any width


def _scaled(most: float, *arguments: Array) -> list[Array]:
    """Each block has a scale of its own, up to that share of the exponents. The first is zero."""
    first = arguments[0]
    powers = np.linspace(-most, most, len(first) // _BLOCK) * np.finfo(first.dtype).maxexp
    scale = np.repeat(2.0 ** np.rint(powers), _BLOCK).astype(first.dtype)
    scale[:_BLOCK] = 0
    return [uniform(-1, 1, each, seed) * scale for seed, each in enumerate(arguments)]


def _with_specials(a: Array) -> list[Array]:
    """Only normalize has prescribed results for these."""
    [a] = _scaled(_WIDE, a)
    a[_BLOCK : 2 * _BLOCK : 5] = np.nan
    a[2 * _BLOCK : 3 * _BLOCK] *= np.resize([np.inf, 1, 1, 1, np.inf], _BLOCK)
    return [a]


def _length(a: Array, b: Array | int = 0) -> Array:
    return np.asarray(np.sqrt(((a.astype(Exact) - b) ** 2).sum(axis=1, keepdims=True)))


def _lengths(ulp: float, *arguments: Array) -> Allowed:
    return within_ulp(_length(*arguments), ulp, arguments[0].dtype)


def _normalized(ulp: float, a: Array) -> Allowed:
    """Infinities count as ones, and what is beside them as zero. Zeros alone stay zeros."""
    a = np.where(np.isinf(a).any(axis=1, keepdims=True), np.sign(a) * np.isinf(a), a)
    length = _length(a)
    return within(a / np.where(length == 0, 1, length), ulp * np.finfo(a.dtype).eps, a.dtype)


def _products(function: Callable[[Array, Array], Array], a: Array, b: Array) -> Allowed:
    largest = np.maximum(abs(a), abs(b)).max(axis=1, keepdims=True).astype(Exact)
    return within(function(a.astype(Exact), b), 16 * largest**2 * np.finfo(a.dtype).eps, a.dtype)


def _dot(a: Array, b: Array) -> Any:
    return (a * b).sum(axis=1, keepdims=True)


def _cross(a: Array, b: Array) -> Array:
    result = np.zeros_like(a)
    result[:, :3] = np.cross(a[:, :3], b[:, :3])
    return result


def sweeps(element: str) -> Iterator[Sweep]:
    narrow, wide = functools.partial(_scaled, _NARROW), functools.partial(_scaled, _WIDE)
    forms = {"": (_ULP, wide)} | ({"fast_": (_FAST_ULP, narrow)} if element == "float" else {})
    for width in (1, 2, 3, 4):
        vector = f"{element}{width}"
        row = functools.partial(Sweep, widths=(width,), cost=4, lanewise=False, full_profile=True)
        dot, cross = (functools.partial(_products, function) for function in (_dot, _cross))
        yield row("dot", [vector] * 2, element, dot, inputs=narrow)
        if width > 2:
            yield row("cross", [vector] * 2, vector, cross, inputs=narrow)
        for prefix, (ulp, inputs) in forms.items():
            lengths, unit = (functools.partial(each, ulp) for each in (_lengths, _normalized))
            yield row(f"{prefix}length", [vector], element, lengths, inputs=inputs)
            yield row(f"{prefix}distance", [vector] * 2, element, lengths, inputs=inputs)
            yield row(
                f"{prefix}normalize",
                [vector],
                vector,
                unit,
                inputs=inputs if prefix else _with_specials,
            )
