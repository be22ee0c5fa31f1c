"""A caller meets the usual wait, not the shortest, so this is the median."""

from typing import TypedDict

from clinfo_plus.probes.latency import KEY
from clinfo_plus.profile import timings
from clinfo_plus.profile.model import Findings
from clinfo_plus.profile.timings import Timing


class Samples(TypedDict):
    round_trip: Timing
    until_start: float | None  # by the device's timer, if that is trusted


def infer(samples: Samples) -> Findings:
    timing, wait = samples["round_trip"], samples["until_start"]
    finding = timings.timed(timing["seconds"] * (1 + timing["spread"]) * 1e6, timing)
    return {KEY: finding.noting(until_start_us=wait and timings.figure(wait * 1e6))}
