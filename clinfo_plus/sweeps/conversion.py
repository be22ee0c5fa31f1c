"""Conversions, in every rounding mode and with saturation, and loads and stores of halves."""

import functools
import itertools
from collections.abc import Callable, Iterator

import numpy as np

from clinfo_plus.audit_tests.rig import DTYPES, Array
from clinfo_plus.sweeps.allowed import Exact, rounded
from clinfo_plus.sweeps.table import FLOATS, INTEGERS, VECTORS, WIDTHS, Sweep, suffix

Mode = Callable[[Array], Array]
MODES: dict[str, Mode] = {"_rte": np.rint, "_rtz": np.trunc, "_rtp": np.ceil, "_rtn": np.floor}
_TO_FLOAT: dict[str, Mode] = {"": np.rint, **MODES}
_TO_INTEGER: dict[str, Mode] = {"": np.trunc, **MODES}


def _to_float(target: str, mode: Mode, a: Array) -> Array:
    return rounded(a.astype(Exact), DTYPES[target], mode)


def _saturated(target: str, mode: Mode, a: Array) -> Array:
    info, whole = np.iinfo(DTYPES[target]), mode(a.astype(Exact))
    return np.clip(whole, Exact(info.min), Exact(info.max)).astype(DTYPES[target])


def _in_range(target: str, mode: Mode, a: Array) -> Array:
    """Without saturation, any other float gives a result that the driver may choose."""
    info, whole = np.iinfo(DTYPES[target]), mode(a.astype(Exact))
    return np.asarray((Exact(info.min) <= whole) & (whole <= Exact(info.max)))


def _conversions(source: str, target: str) -> Iterator[Sweep]:
    modes = _TO_FLOAT if target in FLOATS else _TO_INTEGER
    forms = itertools.product(("", "_sat"), modes.items())
    for turn, (saturation, (ending, mode)) in enumerate(forms, [*DTYPES].index(source)):
        name = f"convert_{target}{{n}}{saturation}{ending}"
        saturated = functools.partial(_saturated, target, mode)
        row = Sweep(name.format(n=""), [f"{source}n"], f"{target}n", saturated, f"{name}({{a}})")
        if target in FLOATS:
            row = row._replace(reference=functools.partial(_to_float, target, mode), cost=2)
        elif source in FLOATS and not saturation:
            row = row._replace(domain=functools.partial(_in_range, target, mode))
        elif source in FLOATS:
            # The specification only advises that NaN give 0, and Khronos's tests take any result.
            row = row._replace(domain=lambda a: ~np.isnan(a))
        elif not saturation:
            row = row._replace(reference=lambda a: a)  # the low bits
        if ending and source in INTEGERS and target in INTEGERS:
            # There is nothing to round, and these would be a third of all cases. Widths take turns.
            row = row._replace(widths=(1, VECTORS[turn % len(VECTORS)]))
        if not (saturation and target in FLOATS):
            yield row
        if not (saturation or ending):
            yield row._replace(name=f"cast_to_{target}", code="({R}){a}", widths=(1,))


def _through(space: str, code: str, width: int, stride: int) -> str:
    """`code` stores to a SLOT of an array of HALVES, then read as bytes, which may alias."""
    first = "2 * get_local_id(0) + 1" if space == "local" else "1"
    slots = f"{'2 * GROUP' if space == 'local' else 2} * {stride}"
    code = code.replace("SLOT", first).replace("HALVES", f"({space} half *){{own}}")
    pairs = (f"as_ushort((uchar2)(p[{2 * n}], p[{2 * n + 1}]))" for n in range(width))
    return (
        f"{space} ushort {{own}}[{slots}] __attribute__((aligned(32)));\n"
        f"{code} "
        f"{space} uchar *p = ({space} uchar *)({{own}} + ({first}) * {stride}); "
        f"((global ushort{{n}} *){{target}})[i] = (ushort{{n}})({', '.join(pairs)});"
    )


def _half_stores(source: str) -> Iterator[Sweep]:
    """Whether vstorea_half3 also writes the fourth half is left to the driver."""
    for kind, widths in {"vstore": WIDTHS, "vstorea": VECTORS}.items():
        for ending, mode in _TO_FLOAT.items():
            yield Sweep(
                f"{kind}_half{ending}",
                [f"{source}n"],
                "halfn",
                functools.partial(_to_float, "half", mode),
                f"{kind}_half{{n}}{ending}({{a}}, i, {{target}});",
                widths,
                packed=kind == "vstore",
                cost=4,
            )
        for space, width in itertools.product(("private", "local"), widths):
            stride = 4 if (kind, width) == ("vstorea", 3) else width
            yield Sweep(
                f"{kind}_half",
                [f"{source}n"],
                "halfn",
                functools.partial(_to_float, "half", np.rint),
                _through(space, f"{kind}_half{suffix(width)}({{a}}, SLOT, HALVES);", width, stride),
                (width,),
                variant=f"to {space} memory",
                cost=4,
            )


def sweeps() -> Iterator[Sweep]:
    for source, target in itertools.product((*INTEGERS, *FLOATS), repeat=2):
        yield from _conversions(source, target)
    for kind, widths in {"vload": WIDTHS, "vloada": VECTORS}.items():
        code = f"{kind}_half{{n}}(i, {{source}})"
        row = Sweep(f"{kind}_half", ["halfn"], "floatn", lambda a: a, code, widths)
        yield row._replace(packed=kind == "vload", cost=4)
    for source in FLOATS:
        yield from _half_stores(source)
