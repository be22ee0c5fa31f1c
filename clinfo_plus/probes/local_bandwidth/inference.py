"""The better rate of two sizes of element."""

from clinfo_plus.probes.local_bandwidth import KEY
from clinfo_plus.profile import timings
from clinfo_plus.profile.model import Findings
from clinfo_plus.profile.timings import Rate


def infer(rates: dict[str, Rate]) -> Findings:
    return {KEY: timings.best(rates)}
