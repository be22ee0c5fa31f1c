"""Timings as samples, and the findings that follow from them."""

from collections.abc import Sequence
from typing import Any, TypedDict

from clinfo_plus.profile.model import Finding

TIMING, SEARCH = "timing", "search"
METHODS = {
    TIMING: "The work was warmed up and timed repeatedly, and its output was checked.",
    SEARCH: "A few settings were timed, and these were the fastest that gave right answers.",
}
NEAR_TIE = 1.03


class Timing(TypedDict):
    seconds: float  # the shortest, since other work only ever adds to a time
    spread: float  # the median's excess, as a share of the shortest
    repeats: int
    clock: str


class Rate(TypedDict):
    amount: int  # bytes or operations
    timing: Timing


class Tuning(TypedDict):
    """The samples of an autotuner."""

    tried: dict[str, float | str]  # each setting's GB/s, or why it could not be used
    best: list[Any]
    rate: Rate


def figure(value: float) -> float:
    """`value` to four digits, which is more than any timing deserves."""
    return float(f"{value:.4g}")


def timed(value: float, timing: Timing) -> Finding:
    evidence = {"spread": round(timing["spread"], 3), "repeats": timing["repeats"]}
    return Finding(figure(value), "measured", TIMING, details=evidence, clock=timing["clock"])


def disturbed(finding: Finding) -> Finding:
    """What is left of a finding if other work was on the device: nothing that rests on a clock."""
    if not finding.known:
        return finding._replace(busy=True)
    if not (finding.clock or finding.method in METHODS):
        return finding
    unknown = Finding.unknown("other work disturbed the timings")
    return unknown._replace(method=finding.method, claim=finding.claim, busy=True).noting(
        reading=finding.value
    )


def per_nanosecond(rate: Rate) -> Finding:
    """The rate in GB/s, GFLOPS or the like."""
    return timed(rate["amount"] / rate["timing"]["seconds"] / 1e9, rate["timing"])


def label(settings: Sequence[Any]) -> str:
    return " ".join(map(str, settings))


def tuned(samples: Tuning, keys: Sequence[str]) -> dict[str, Finding]:
    """The best rate under the first of `keys`, and its settings under any others."""
    rates = {name: gbps for name, gbps in samples["tried"].items() if not isinstance(gbps, str)}
    tied = [name for name in rates if rates[name] * NEAR_TIE >= rates[label(samples["best"])]]
    rate = per_nanosecond(samples["rate"]).noting(bytes=samples["rate"]["amount"])
    settings = (Finding.measured(value, SEARCH) for value in samples["best"])
    findings = rate._replace(tied=tied if tied[1:] else ()), *settings
    return dict(zip(keys, findings, strict=False))


def best(rates: dict[str, Rate]) -> Finding:
    """The highest of the rates of several forms of a kernel."""
    findings = [per_nanosecond(rate).noting(using=form) for form, rate in rates.items()]
    return max(findings, key=lambda finding: finding.value)
