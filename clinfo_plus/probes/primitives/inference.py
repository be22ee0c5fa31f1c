"""Choosing a method, so that timing noise does not change the choice."""

from typing import Any, TypedDict

from clinfo_plus.probes.primitives import METHOD, METHODS, OPTIONS, PORTABLE, key
from clinfo_plus.profile import timings
from clinfo_plus.profile.model import Finding, Findings
from clinfo_plus.profile.timings import Rate

# The speed over the portable method that another needs. One that names the hardware's instruction
# only has to keep up: a compiler may find that instruction in our portable code, but not in yours.
# So does any atomic, since the portable loop suffers most under contention.
CLEAR_GAIN, KEEPS_UP = 1.3, 0.93
INSTRUCTIONS = ("ptx", "amdgcn", "amdgcn_gfx11", "intel")
NEAR_BEST = 0.75
# The last probe's choice stays unless it falls this far behind.
STILL_NEAR_BEST = 0.6


class Contest(TypedDict):
    flaws: dict[str, str | None]  # by method
    speeds: dict[str, float]  # of those without a flaw; none if timing would tell nothing
    earlier: str | None


class Choices(TypedDict):
    contests: dict[str, Contest]
    options: dict[str, str]  # by primitive, what its chosen method needs


def choose(primitive: str, contest: Contest) -> str | None:
    flaws, speeds, earlier = contest["flaws"], contest["speeds"], contest["earlier"]
    right = [method for method in METHODS[primitive] if method in flaws and not flaws[method]]
    if PORTABLE not in right or not speeds:
        return right[-1] if right else None
    gains = {method: speeds[method] / speeds[PORTABLE] for method in right}
    best = max(gains.values())
    if earlier in gains and gains[earlier] >= max(KEEPS_UP, STILL_NEAR_BEST * best):
        return earlier
    direct = gains if primitive.startswith("atomic") else INSTRUCTIONS
    needed = {m: KEEPS_UP if m in direct else CLEAR_GAIN for m in gains if m != PORTABLE}
    worthwhile = {method: gains[method] for method in needed if gains[method] >= needed[method]}
    fast = (m for m in worthwhile if worthwhile[m] >= NEAR_BEST * max(worthwhile.values()))
    return next(fast, PORTABLE)


def _methods(samples: Choices) -> Findings:
    findings = {}
    for primitive, contest in samples["contests"].items():
        method, flaws = choose(primitive, contest), contest["flaws"]
        finding = Finding.measured(method, METHOD, None if method else flaws[PORTABLE])
        findings[key(primitive)] = finding.noting(right=[m for m in flaws if not flaws[m]] or None)
    options = max(samples["options"].values(), default="")
    reason = None if options else "none is needed"
    return {**findings, OPTIONS: Finding.measured(options or None, METHOD, reason)}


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
