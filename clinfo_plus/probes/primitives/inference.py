"""Choosing a method, so that timing noise does not change the choice."""

from collections.abc import Mapping
from typing import Any, TypedDict

from clinfo_plus.probes.primitives import METHOD, OPTIONS, key
from clinfo_plus.probes.primitives.table import PORTABLE, PRIMITIVES, Method, Primitive
from clinfo_plus.profile import timings
from clinfo_plus.profile.model import Finding, Findings
from clinfo_plus.profile.timings import Rate

# The speed over the portable method that another needs. One that names the hardware's instruction
# only has to keep up: a compiler may find that instruction in our portable code, but not in yours.
# So does any atomic, since the portable loop suffers most under contention.
CLEAR_GAIN, KEEPS_UP = 1.3, 0.95
# A CPU's timings are rough, so the method that is made for CPUs is kept unless it clearly loses.
NO_CLEAR_LOSS = 0.8
NEAR_BEST = 0.75
# An earlier choice stays unless it falls this far behind.
STILL_NEAR_BEST = 0.6


class Contest(TypedDict):
    flaws: dict[str, str | None]  # by method
    languages: dict[str, str]  # by method, the -cl-std that it needs, if any
    speeds: dict[str, float]  # of those without a flaw; none if timing would tell nothing
    earlier: dict[str, str | None]  # the method and the fallback, here or on a like card


def _needed(primitive: Primitive, method: Method) -> float:
    if method.target == "cpu":
        return NO_CLEAR_LOSS
    return KEEPS_UP if primitive.atomic or method.kind == "instruction" else CLEAR_GAIN


def choose(name: str, contest: Contest, part: str = "method") -> str | None:
    primitive, flaws, speeds = PRIMITIVES[name], contest["flaws"], contest["speeds"]
    right = [m for m in primitive.methods if m.name in flaws and not flaws[m.name]]
    if part == "fallback":
        if (best := choose(name, contest)) not in contest["languages"]:
            return best
        right = [method for method in right if method.name not in contest["languages"]]
    if PORTABLE not in right or not speeds:
        return right[-1].name if right else None
    gains = {method.name: speeds[method.name] / speeds[PORTABLE.name] for method in right}
    needed = {method.name: _needed(primitive, method) for method in right}
    earlier, near_best = contest["earlier"][part], STILL_NEAR_BEST * max(gains.values())
    if earlier in gains and gains[earlier] >= max(min(needed[earlier], KEEPS_UP), near_best):
        return earlier
    worthwhile = {m: gains[m] for m in gains if m != PORTABLE.name and gains[m] >= needed[m]}
    fast = (m for m in worthwhile if worthwhile[m] >= NEAR_BEST * max(worthwhile.values()))
    return next(fast, PORTABLE.name)


def shared_language(contests: Mapping[str, Contest]) -> str:
    """The -cl-std that suits every chosen method, or nothing."""
    return max(c["languages"].get(choose(name, c) or "", "") for name, c in contests.items())


def _methods(contests: Mapping[str, Contest]) -> Findings:
    findings, language = {}, shared_language(contests)
    needless = Finding.measured(None, METHOD, "none is needed")
    for name, contest in contests.items():
        flaws = contest["flaws"]
        method, fallback = (
            Finding.measured(chosen, METHOD, None if chosen else flaws[PORTABLE.name])
            for chosen in (choose(name, contest), choose(name, contest, "fallback"))
        )
        findings[key(name)] = method.noting(right=[m for m in flaws if not flaws[m]] or None)
        findings[key(name, "fallback")] = fallback if language else needless
    return {**findings, OPTIONS: Finding.measured(language, METHOD) if language else needless}


def _speedup(rates: list[Rate] | str) -> Finding:
    """From the portable method's rate and the chosen one's, or why there are none."""
    if isinstance(rates, str):
        return Finding.unknown(rates)
    if not rates:
        return Finding.measured(1.0, METHOD, "the portable method is used")
    portable, chosen = (timings.per_nanosecond(rate).value for rate in rates)
    finding = timings.timed(round(chosen / portable, 2), rates[1]["timing"])
    return finding.noting(calls_per_nanosecond=chosen)


def infer(samples: Any, part: str) -> Findings:
    if part == "method":
        return _methods(samples)
    return {key(primitive, part): _speedup(rates) for primitive, rates in samples.items()}
