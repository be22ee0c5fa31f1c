"""Choosing a method, so that timing noise does not change the choice."""

from collections.abc import Mapping
from typing import Any, TypedDict

from clinfo_plus.probes.primitives import METHOD, OPTIONS, key
from clinfo_plus.probes.primitives.table import PORTABLE, PRIMITIVES, Method, Primitive
from clinfo_plus.profile import timings
from clinfo_plus.profile.model import Finding, Findings
from clinfo_plus.profile.timings import Rate

# Speeds over the portable method's.
CLEAR_GAIN, SOME_GAIN, KEEPS_UP, NO_CLEAR_LOSS = 1.3, 1.05, 0.95, 0.8
# Shares of the best speed: to be chosen, and to stay chosen.
NEAR_BEST, STILL_NEAR_BEST = 0.75, 0.6


class Contest(TypedDict):
    flaws: dict[str, str | None]  # by method
    languages: dict[str, str]  # by method, the -cl-std that it needs, if any
    speeds: dict[str, float]  # of those without a flaw; none if timing would tell nothing
    earlier: dict[str, str | None]  # the method and the fallback, here or on a like card


def _needed(primitive: Primitive, method: Method) -> tuple[float, float]:
    """The gain to be chosen, and to stay chosen. Noise must not span the gap between them."""
    # A compiler may find the instruction in our portable code, but not in yours. And the portable
    # atomics suffer most under contention.
    if primitive.atomic or method.kind == "instruction":
        return KEEPS_UP, NO_CLEAR_LOSS
    # A built-in may need a newer language, and plain code costs a program nothing.
    return (CLEAR_GAIN, KEEPS_UP) if method.kind == "built-in" else (SOME_GAIN, NO_CLEAR_LOSS)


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
    to_win, to_stay = {}, {}
    for method in right:
        to_win[method.name], to_stay[method.name] = _needed(primitive, method)
    earlier, near_best = contest["earlier"][part], STILL_NEAR_BEST * max(gains.values())
    if earlier in gains and gains[earlier] >= max(to_stay[earlier], near_best):
        return earlier
    worthwhile = {m: gains[m] for m in gains if m != PORTABLE.name and gains[m] >= to_win[m]}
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
