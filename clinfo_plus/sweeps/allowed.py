"""The results that the specification allows."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from clinfo_plus.audit_tests.rig import Array

Exact = np.longdouble
# The host's own error, which with 11 more bits than a double is far smaller.
HOST_ULP = 0.02
# Where the embedded profile has a limit, it is no further than this from the full profile's.
EMBEDDED_ULP = 2


class Allowed(NamedTuple):
    """From `low` to `high`, in an order that has -0 before +0. If they are NaN, any NaN."""

    low: Array
    high: Array
    free: Array  # where any result is allowed

    @classmethod
    def of(cls, reference: Any, dtype: DTypeLike) -> "Allowed":
        if isinstance(reference, Allowed):
            return reference
        if reference.dtype == object:  # Python's integers, which wrap here as they do in OpenCL
            reference = (reference & (2**64 - 1)).astype(np.uint64)
        values = reference.astype(dtype)
        return cls(values, values, np.zeros(values.shape, bool))

    def unless(self, free: ArrayLike) -> "Allowed":
        return self._replace(free=self.free | free)

    def either_zero(self, where: ArrayLike = True) -> "Allowed":
        low = np.where((self.low == 0) & where, -abs(self.low), self.low)
        return self._replace(low=low, high=np.where((self.high == 0) & where, 0, self.high))


def _info(dtype: Any) -> Any:
    return np.finfo(dtype)


def ulp(exact: Array, dtype: DTypeLike) -> Array:
    """At a power of two this is the larger gap, which favours the driver."""
    info = _info(dtype)
    exponent = np.frexp(np.where(np.isfinite(exact), exact, 1))[1] - 1
    exponent = np.where(exact == 0, info.minexp, np.maximum(exponent, info.minexp))
    return np.asarray(np.ldexp(Exact(1), exponent - info.nmant))


def rounded(exact: Array, dtype: DTypeLike, to_whole: Callable[[Array], Array]) -> Array:
    """`to_whole` is the rounding mode: rint, trunc, ceil or floor."""
    gap, largest = ulp(exact, dtype), _info(dtype).max
    result = to_whole(exact / gap) * gap
    # Rounding towards zero never overflows.
    stops = np.isfinite(exact) & (to_whole(np.copysign(0.75, exact)) == 0)
    return np.where(stops, np.clip(result, -largest, largest), result).astype(dtype)


def within(exact: Array, error: ArrayLike, dtype: DTypeLike) -> Allowed:
    error, largest = np.where(np.isfinite(exact), error, 0), _info(dtype).max
    low, high = exact - error, exact + error
    low = rounded(np.where(low < -largest, -np.inf, low), dtype, np.ceil)
    high = rounded(np.where(high > largest, np.inf, high), dtype, np.floor)
    return Allowed(low, high, np.zeros(exact.shape, bool)).either_zero()


def within_ulp(exact: Array, limit: float, dtype: DTypeLike, fixed: ArrayLike = False) -> Allowed:
    """Where the result is `fixed`, it has no error and a zero has its sign."""
    near = within(exact, (limit + HOST_ULP) * ulp(exact, dtype), dtype)
    low, high = (np.where(fixed, exact.astype(dtype), end) for end in near[:2])
    return near._replace(low=low, high=high)


def is_special(arguments: Sequence[Array]) -> Array:
    """Where a zero or an infinity is among them, the specification fixes the sign of a zero."""
    return _any([(each == 0) | np.isinf(each) for each in arguments])


def _any(masks: Sequence[Any]) -> Array:
    """Where the lanes do not pair up, any lane of a work-item counts for all."""
    if len({mask.shape for mask in masks}) > 1:
        masks = [mask.any(axis=1, keepdims=True) for mask in masks]
    return np.asarray(np.logical_or.reduce(masks))


def _fitted(allowed: Allowed, mask: Array) -> Array:
    return mask if mask.shape == allowed.low.shape else np.asarray(mask.any(axis=1, keepdims=True))


def flushing(allowed: Allowed, arguments: Sequence[Array], dtype: DTypeLike) -> Allowed:
    """Denormals of that type may count as zeros of either sign, as arguments and as results."""
    least = _info(dtype).tiny
    denormal = [(x.dtype == dtype) & (x != 0) & (abs(x) < least) for x in arguments]
    allowed = allowed.unless(_fitted(allowed, _any(denormal)))
    if allowed.low.dtype != dtype:
        return allowed
    low, high = allowed[:2]
    fixed = (low == 0) & (high == 0) & _fitted(allowed, is_special(arguments))
    tiny = (low <= least) & (high >= -least) & ~fixed
    return allowed._replace(
        low=np.where(tiny, np.minimum(low, -least), low),
        high=np.where(tiny, np.maximum(high, least), high),
    )


def embedded(allowed: Allowed, arguments: Sequence[Array]) -> Allowed:
    """That profile may round towards zero, flush halves, and lack infinities and NaNs."""
    odd = _any([~np.isfinite(each) for each in arguments])
    allowed = flushing(allowed.unless(_fitted(allowed, odd)), arguments, np.float16)
    low, high = allowed[:2]
    for _ in range(EMBEDDED_ULP if low.dtype.kind == "f" else 0):
        infinity = low.dtype.type(np.inf)
        low, high = np.nextafter(low, -infinity), np.nextafter(high, infinity)
    return Allowed(low, high, allowed.free | ~np.isfinite(low) | ~np.isfinite(high))
