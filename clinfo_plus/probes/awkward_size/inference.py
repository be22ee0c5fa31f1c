"""The ratio of the two times."""

from typing import TypedDict

from clinfo_plus.probes.awkward_size import KEY
from clinfo_plus.profile import timings
from clinfo_plus.profile.model import Finding, Findings


class Samples(TypedDict):
    seconds: list[float]  # for the prime size and for the round one
    clock: str


def infer(samples: Samples) -> Findings:
    prime, even = samples["seconds"]
    finding = Finding.measured(round(prime / even, 1), timings.TIMING)
    return {KEY: finding._replace(clock=samples["clock"])}
