"""Each byte counts once."""

from clinfo_plus.probes.transfers import KEYS
from clinfo_plus.profile import timings
from clinfo_plus.profile.model import Findings
from clinfo_plus.profile.timings import Rate


def infer(rates: list[Rate]) -> Findings:
    findings = (timings.per_nanosecond(rate).noting(bytes=rate["amount"]) for rate in rates)
    return dict(zip(KEYS, findings, strict=True))
