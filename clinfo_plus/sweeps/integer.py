"""Operators and built-ins on integers. The references use Python's, which never overflow."""

import operator
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from clinfo_plus.audit_tests.rig import DTYPES, Array
from clinfo_plus.sweeps import selection
from clinfo_plus.sweeps.table import INTEGERS, VECTORS, Sweep, unsigned

Function = Callable[..., Any]


def _exactly(function: Function) -> Function:
    return lambda *arguments: function(*(each.astype(object) for each in arguments))


def _each(function: Callable[[int], int]) -> Function:
    return np.frompyfunc(function, 1, 1)


def _quotient(a: Array, b: Array) -> Array:
    """C rounds it towards zero."""
    return np.where((a < 0) == (b < 0), abs(a) // abs(b), -(abs(a) // abs(b)))


class _Table:
    def __init__(self, element: str) -> None:
        self._element, info = element, np.iinfo(DTYPES[element])
        self._least, self._most, self._bits = info.min, info.max, info.bits
        self._mask = (1 << info.bits) - 1

    def _row(self, name: str, count: int, reference: Function, **settings: Any) -> Sweep:
        vector = f"{self._element}n"
        row = Sweep(name, [vector] * count, vector, _exactly(reference))._replace(**settings)
        return row._replace(domain=row.domain and _exactly(row.domain))

    def _fits(self, result: Array) -> Array:
        return np.asarray((self._least <= result) & (result <= self._most))

    def _defined(self, function: Function) -> Function | None:
        """Signed overflow is undefined, and a scalar ushort is promoted to a signed int."""
        if self._element == "ushort":
            return lambda *arguments: function(*arguments) < 2**31
        return (lambda *arguments: self._fits(function(*arguments))) if self._least else None

    def _saturated(self, result: Array) -> Array:
        return np.clip(result, self._least, self._most)

    def operators(self) -> Iterator[Sweep]:
        def row(name: str, code: str, reference: Function, **settings: Any) -> Sweep:
            count = 1 + ("{b}" in code)
            return self._row(f"operator_{name}", count, reference, code=code, **settings)

        arithmetic: dict[str, tuple[str, Function]] = {
            "add": ("{a} + {b}", operator.add),
            "subtract": ("{a} - {b}", operator.sub),
            "multiply": ("{a} * {b}", operator.mul),
            "negate": ("-{a}", operator.neg),
            "increment": ("{A} x = {a}; {out} = ++x;", lambda a: a + 1),
            "decrement": ("{A} x = {a}; {out} = --x;", lambda a: a - 1),
        }
        for name, (code, function) in arithmetic.items():
            yield row(name, code, function, domain=self._defined(function))
        division = {"domain": lambda a, b: (b != 0) & ((a != self._least) | (b != -1)), "cost": 4}
        yield row("divide", "{a} / {b}", _quotient, **division)
        yield row("modulo", "{a} % {b}", lambda a, b: a - b * _quotient(a, b), **division)
        yield row("and", "{a} & {b}", operator.and_)
        yield row("or", "{a} | {b}", operator.or_)
        yield row("xor", "{a} ^ {b}", operator.xor)
        yield row("complement", "~{a}", operator.invert)
        # A shift's count wraps at the size of the type, after a scalar's promotion to int.
        for widths, size in {(1,): max(self._bits, 32), VECTORS: self._bits}.items():
            yield row("shift_left", "{a} << {b}", lambda a, b, n=size: a << b % n, widths=widths)
            yield row("shift_right", "{a} >> {b}", lambda a, b, n=size: a >> b % n, widths=widths)

    def built_ins(self) -> Iterator[Sweep]:
        row, bits, mask, element = self._row, self._bits, self._mask, self._element

        def rotate(a: Array, b: Array) -> Any:
            return (a & mask) << b % bits | (a & mask) >> bits - b % bits

        def mad_hi(a: Array, b: Array, c: Array) -> Any:
            return (a * b >> bits) + c

        yield row("abs", 1, abs, result=f"{unsigned(element)}n")
        yield row("abs_diff", 2, lambda a, b: abs(a - b), result=f"{unsigned(element)}n")
        yield row("add_sat", 2, lambda a, b: self._saturated(a + b))
        yield row("sub_sat", 2, lambda a, b: self._saturated(a - b))
        yield row("mad_sat", 3, lambda a, b, c: self._saturated(a * b + c), cost=4)
        yield row("hadd", 2, lambda a, b: a + b >> 1)
        yield row("rhadd", 2, lambda a, b: a + b + 1 >> 1)
        yield row("mul_hi", 2, lambda a, b: a * b >> bits, cost=2)
        yield row("mad_hi", 3, mad_hi, domain=self._defined(mad_hi), cost=2)
        yield row("rotate", 2, rotate)
        yield row("clz", 1, _each(lambda a: bits - (a & mask).bit_length()))
        yield row("popcount", 1, _each(lambda a: (a & mask).bit_count()), since=(1, 2))
        trailing = _each(lambda a: (a & -a).bit_length() - 1 if a else bits)
        yield row("ctz", 1, trailing, since=(2, 0), language=True)
        yield from selection.with_scalars(row("min", 2, np.minimum), 1)
        yield from selection.with_scalars(row("max", 2, np.maximum), 1)
        clamp = row("clamp", 3, np.clip, domain=lambda a, b, c: b <= c)
        yield from selection.with_scalars(clamp, 1, 2)
        if bits < 64:
            halves = [f"{element}n", f"{unsigned(element)}n"]
            wider = f"{INTEGERS[INTEGERS.index(element) + 2]}n"
            yield row("upsample", 2, lambda a, b: a << bits | b, arguments=halves, result=wider)
        if bits == 32:
            for name, count in (("mul24", 2), ("mad24", 3)):
                yield row(name, count, _mad, inputs=_of_24_bits, domain=self._defined(_mad))


def _mad(a: Array, b: Array, c: Array | int = 0) -> Any:
    return a * b + c


def _of_24_bits(a: Array, b: Array, *rest: Array) -> list[Array]:
    return [a << 8 >> 8, b << 8 >> 8, *rest]


def sweeps() -> Iterator[Sweep]:
    for element in INTEGERS:
        table = _Table(element)
        yield from table.operators()
        yield from table.built_ins()
        yield from selection.sweeps(element)
