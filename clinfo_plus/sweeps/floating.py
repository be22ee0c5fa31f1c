"""The operators, and the math, common and relational built-ins, on floats and doubles.

The limits are from the chapter on numerical compliance in the OpenCL C specification. The native_
functions have none, and are left out.
"""

import functools
import operator
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from clinfo_plus.audit_tests.rig import DTYPES, Array
from clinfo_plus.sweeps import exact, geometry, selection
from clinfo_plus.sweeps.allowed import Allowed, Exact, is_special, within, within_ulp
from clinfo_plus.sweeps.exact import PI, of_libm
from clinfo_plus.sweeps.table import FLOATS, Sweep, unsigned
from clinfo_plus.sweeps.values import uniform

Function = Callable[..., Any]

# Each with its limit in ulp.
_OF_ONE: dict[str, tuple[Function, float]] = {
    "acos": (np.arccos, 4),
    "acosh": (np.arccosh, 4),
    "acospi": (lambda x: np.arccos(x) / PI, 5),
    "asin": (np.arcsin, 4),
    "asinh": (np.arcsinh, 4),
    "asinpi": (lambda x: np.arcsin(x) / PI, 5),
    "atan": (np.arctan, 5),
    "atanh": (np.arctanh, 5),
    "atanpi": (lambda x: np.arctan(x) / PI, 5),
    "cbrt": (np.cbrt, 2),
    "cos": (np.cos, 4),
    "cosh": (np.cosh, 4),
    "cospi": (exact.cospi, 4),
    "erf": (of_libm("erf"), 16),
    "erfc": (of_libm("erfc"), 16),
    "exp": (np.exp, 3),
    "exp2": (np.exp2, 3),
    "exp10": (of_libm("exp10"), 3),
    "expm1": (np.expm1, 3),
    "log": (np.log, 3),
    "log2": (np.log2, 3),
    "log10": (np.log10, 3),
    "log1p": (np.log1p, 2),
    "rsqrt": (lambda x: 1 / np.sqrt(x), 2),
    "sin": (np.sin, 4),
    "sinh": (np.sinh, 4),
    "sinpi": (exact.sinpi, 4),
    "tan": (np.tan, 5),
    "tanh": (np.tanh, 5),
    "tanpi": (lambda x: exact.sinpi(x) / exact.cospi(x), 6),
    "tgamma": (of_libm("tgamma"), 16),
}
_OF_TWO: dict[str, tuple[Function, float]] = {
    "atan2": (np.arctan2, 6),
    "atan2pi": (lambda y, x: np.arctan2(y, x) / PI, 6),
    "hypot": (np.hypot, 4),
    "pow": (np.power, 16),
    "powr": (exact.powr, 16),
}
# The zeros of the others may only be results too small for a long double.
_FIXED_ZEROS = ("acos", "acosh", "acospi", "cospi", "log", "log2", "log10", "sinpi", "tanpi")
# For a zero or an infinity, these have prescribed results of such sizes, which allow no error.
_VALUES = (0.25, 0.5, 0.75, 1)
_FIXED_VALUES = (
    "atanpi",
    "atan2pi",
    "cos",
    "cosh",
    "cospi",
    "erf",
    "exp",
    "exp2",
    "exp10",
    "expm1",
    "pow",
    "pown",
    "powr",
    "tanh",
)
# These are exact, or correctly rounded on the host too. Each has its number of arguments.
_CORRECTLY_ROUNDED: dict[str, tuple[Function, int]] = {
    "ceil": (np.ceil, 1),
    "copysign": (np.copysign, 2),
    "fabs": (abs, 1),
    "fdim": (exact.fdim, 2),
    "floor": (np.floor, 1),
    "logb": (exact.logb, 1),
    "rint": (np.rint, 1),
    "round": (exact.round_away, 1),
    "trunc": (np.trunc, 1),
    "sign": (lambda x: np.where(x == 0, x, np.nan_to_num(np.sign(x))), 1),
}
_RELATIONS: dict[str, tuple[Function, int]] = {
    "isequal": (operator.eq, 2),
    "isnotequal": (operator.ne, 2),
    "isgreater": (operator.gt, 2),
    "isgreaterequal": (operator.ge, 2),
    "isless": (operator.lt, 2),
    "islessequal": (operator.le, 2),
    "islessgreater": (lambda x, y: (x < y) | (x > y), 2),
    "isordered": (lambda x, y: (x == x) & (y == y), 2),
    "isunordered": (lambda x, y: (x != x) | (y != y), 2),
    "isfinite": (np.isfinite, 1),
    "isinf": (np.isinf, 1),
    "isnan": (np.isnan, 1),
    "isnormal": (lambda x: np.isfinite(x) & (abs(x) >= np.finfo(x.dtype).tiny), 1),
    "signbit": (np.signbit, 1),
}
_HEAVY = 12  # the cost of a function that is a long piece of code
_HALF_ULP, _HALF_ANGLE = 8192, 2**16  # of the half_ functions


def _finite(*arguments: Array) -> Array:
    return np.asarray(np.isfinite(arguments).all(axis=0))


def _exponents(x: Array, n: Array) -> list[Array]:
    """Most powers of a random int overflow."""
    return [x, np.where((n % 3 == 0) | (abs(n.astype(int)) < 4096), n, n % 41 - 20)]


class _Table:
    def __init__(self, element: str) -> None:
        self._element, self._dtype = element, DTYPES[element]

    def _row(self, name: str, count: int, reference: Function, **settings: Any) -> Sweep:
        vector = f"{self._element}n"
        return Sweep(name, [vector] * count, vector, reference)._replace(**settings)

    def _near(self, name: str, count: int, function: Function, ulp: float, **more: Any) -> Sweep:
        def reference(*arguments: Array) -> Allowed:
            result = function(*(each.astype(Exact) for each in arguments))
            fixed = (result == 0) & (is_special(arguments) | (name in _FIXED_ZEROS))
            if name in _FIXED_VALUES:
                fixed |= is_special(arguments) & np.isin(abs(result).astype(self._dtype), _VALUES)
            return within_ulp(result, ulp, self._dtype, fixed)

        return self._row(name, count, reference, cost=_HEAVY)._replace(**more)

    def _any_zero(self, name: str, count: int, function: Function, **settings: Any) -> Sweep:
        """Which of two zeros is the greater is left open."""
        return self._row(
            name, count, lambda *x: Allowed.of(function(*x), self._dtype).either_zero(), **settings
        )

    def operators(self) -> Iterator[Sweep]:
        yield self._row("operator_add", 2, operator.add, code="{a} + {b}")
        yield self._row("operator_subtract", 2, operator.sub, code="{a} - {b}")
        yield self._row("operator_multiply", 2, operator.mul, code="{a} * {b}")
        yield self._row("operator_negate", 1, operator.neg, code="-{a}")
        for name, count, function, ulp, code in (
            ("operator_divide", 2, operator.truediv, 2.5, "{a} / {b}"),
            ("sqrt", 1, np.sqrt, 3, ""),
        ):
            if self._element == "double":
                yield self._row(name, count, function, code=code, cost=4)
            else:
                yield self._near(name, count, function, ulp, code=code, cost=4)

    def functions(self) -> Iterator[Sweep]:
        row, near = self._row, self._near
        yield from (near(name, 1, *each) for name, each in _OF_ONE.items())
        yield from (near(name, 2, *each) for name, each in _OF_TWO.items())
        yield from (row(name, n, function) for name, (function, n) in _CORRECTLY_ROUNDED.items())
        yield row("nextafter", 2, self._nextafter)
        yield row("fma", 3, of_libm("fma"), cost=4)
        yield row("fmod", 2, np.fmod, cost=_HEAVY)
        yield row("remainder", 2, lambda x, y: exact.remquo(x, y)[0], cost=_HEAVY)
        yield row("lgamma", 1, self._lgamma, cost=_HEAVY)
        yield row("ilogb", 1, _ilogb, result="intn")
        code = [f"{unsigned(self._element)}n"]
        yield row("nan", 1, lambda x: np.full(x.shape, np.nan), arguments=code)
        with_int = {"arguments": [f"{self._element}n", "intn"], "inputs": _exponents}
        yield near("pown", 2, np.power, 16, **with_int)
        yield near("rootn", 2, exact.rootn, 16, **with_int)
        ldexp = row("ldexp", 2, lambda x, n: np.ldexp(x.astype(Exact), n), cost=2, **with_int)
        yield from selection.with_scalars(ldexp, 1)
        for name, pick in {"max": np.fmax, "min": np.fmin}.items():
            yield from selection.with_scalars(self._any_zero(f"f{name}", 2, pick), 1)
            yield from selection.with_scalars(self._any_zero(name, 2, pick, domain=_finite), 1)
            yield self._any_zero(f"{name}mag", 2, functools.partial(exact.by_magnitude, pick))

    def with_two_results(self) -> Iterator[Sweep]:
        row, near = self._row, self._near
        pairs = [
            (row("fract", 1, exact.fract), row("", 1, np.floor)),
            (row("modf", 1, lambda x: np.modf(x)[0]), row("", 1, np.trunc)),
            (row("frexp", 1, lambda x: np.frexp(x)[0]), row("", 1, _exponent, result="intn")),
            (near("sincos", 1, np.sin, 4), near("", 1, np.cos, 4)),
            (row("lgamma_r", 1, self._lgamma, cost=_HEAVY), row("", 1, _gamma_sign, result="intn")),
            (
                row("remquo", 2, lambda x, y: exact.remquo(x, y)[0], cost=_HEAVY),
                row("", 2, lambda x, y: exact.remquo(x, y)[1], result="intn"),
            ),
        ]
        for first, second in pairs:
            arguments = ", ".join(("{a}", "{b}")[: len(first.arguments)])
            stored, call = f"{second.result[:-1]}{{n}} x;", f"{first.name}({arguments}, &x);"
            yield first._replace(code=f"{stored} {{out}} = {call}")
            # remquo may give more bits of the quotient than seven.
            kept = "x % 128" if first.name == "remquo" else "x"
            code = f"{stored} {call} {{out}} = {kept};"
            yield second._replace(name=first.name, code=code, variant="stored", cost=first.cost)

    def common(self) -> Iterator[Sweep]:
        def ordered(x: Array, low: Array, high: Array) -> Array:
            return np.asarray(_finite(x, low, high) & (low <= high))

        yield from selection.with_scalars(self._any_zero("clamp", 3, np.clip, domain=ordered), 1, 2)
        yield from selection.with_scalars(self._row("step", 2, lambda edge, x: ~(x < edge)), 0)
        for name, factor in {"degrees": 180 / PI, "radians": PI / 180}.items():
            scaled = functools.partial(operator.mul, factor)
            yield self._near(name, 1, scaled, 2, domain=_finite, cost=1)

    def limited_only_for_floats(self) -> Iterator[Sweep]:
        def absolute(name: str, function: Function, error: float, inputs: Function) -> Sweep:
            def reference(*arguments: Array) -> Allowed:
                return within(function(*(x.astype(Exact) for x in arguments)), error, self._dtype)

            return self._row(name, 3, reference, inputs=inputs, cost=2, full_profile=True)

        yield self._row("mad", 3, self._mad, inputs=_moderate, since=(3, 0), full_profile=True)
        mix = absolute("mix", lambda x, y, share: x + (y - x) * share, 1e-3, _blends)
        yield from selection.with_scalars(mix, 2)
        yield from selection.with_scalars(absolute("smoothstep", _smoothstep, 1e-5, _steps), 0, 1)

    def of_half_precision(self) -> Iterator[Sweep]:
        named = "cos", "exp", "exp2", "exp10", "log", "log2", "log10", "rsqrt", "sin", "tan"
        functions = {name: (_OF_ONE[name][0], 1) for name in named}
        functions |= {"sqrt": (np.sqrt, 1), "recip": (np.reciprocal, 1)}
        functions |= {"divide": (np.divide, 2), "powr": (exact.powr, 2)}
        for name, (function, count) in functions.items():
            domain = (lambda x: abs(x) <= _HALF_ANGLE) if name in ("sin", "cos", "tan") else None
            yield self._near(
                f"half_{name}", count, function, _HALF_ULP, domain=domain, flushes=True
            )

    def _mad(self, x: Array, y: Array, z: Array) -> Allowed:
        both = of_libm("fma")(x, y, z), x * y + z
        return Allowed.of(np.minimum(*both), self._dtype)._replace(high=np.maximum(*both))

    def _nextafter(self, x: Array, y: Array) -> Allowed:
        """Unlike C, OpenCL does not say which of two equal zeros it gives."""
        return Allowed.of(of_libm("nextafter")(x, y), self._dtype).either_zero(x == y)

    def _lgamma(self, x: Array) -> Allowed:
        """Only its special values are specified."""
        fixed = ~np.isfinite(x) | (x == np.rint(x)) & (x <= 2)
        return Allowed.of(of_libm("lgamma")(x), self._dtype).unless(~fixed)


def _exponent(x: Array) -> Array:
    return np.where(np.isfinite(x), np.frexp(x)[1], 0)


def _ilogb(x: Array) -> Allowed:
    """For a zero and a NaN, the driver has a choice."""
    exponent = np.where(np.isinf(x), 2**31 - 1, _exponent(x) - 1)
    return Allowed.of(exponent, np.int32).unless((x == 0) | np.isnan(x))


def _gamma_sign(x: Array) -> Allowed:
    """At a pole the specification asks for 0, but Khronos's own tests do not."""
    pole = ~np.isfinite(x) | (x == np.rint(x)) & (x <= 0)
    return Allowed.of(np.where((x < 0) & (np.floor(x) % 2 == 1), -1, 1), np.int32).unless(pole)


def _smoothstep(low: Array, high: Array, x: Array) -> Any:
    share = np.clip((x - low) / (high - low), 0, 1)
    return share * share * (3 - 2 * share)


def _moderate(*arguments: Array) -> list[Array]:
    return [uniform(-16, 16, each, seed) for seed, each in enumerate(arguments)]


def _blends(x: Array, y: Array, share: Array) -> list[Array]:
    return [*_moderate(x, y), np.clip(uniform(-0.1, 1.1, share, 2), 0, 1)]


def _steps(low: Array, high: Array, x: Array) -> list[Array]:
    return [uniform(-2, -0.5, low, 0), uniform(0.5, 2, high, 1), uniform(-3, 3, x, 2)]


def sweeps() -> Iterator[Sweep]:
    for element in FLOATS:
        table = _Table(element)
        yield from table.operators()
        yield from table.functions()
        yield from table.with_two_results()
        yield from table.common()
        for name, (test, count) in _RELATIONS.items():
            yield from selection.truth(name, element, count, test)
        yield from selection.sweeps(element)
        yield from geometry.sweeps(element)
    yield from _Table("float").limited_only_for_floats()
    yield from _Table("float").of_half_precision()
    yield from selection.shuffles("half")
