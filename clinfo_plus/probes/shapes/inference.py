"""The widest of the shapes that tie for the shortest time."""

from typing import TypedDict

from clinfo_plus.probes.shapes import KEY, METHOD
from clinfo_plus.profile import timings
from clinfo_plus.profile.model import Finding, Findings


class Samples(TypedDict):
    seconds: dict[str, float]  # by shape, such as 64x4
    clock: str


def infer(samples: Samples) -> Findings:
    best = min(samples["seconds"].values())
    costs = {shape: round(seconds / best, 2) for shape, seconds in samples["seconds"].items()}
    tied = [shape for shape, cost in costs.items() if cost <= timings.NEAR_TIE]
    widest = max([int(side) for side in shape.split("x")] for shape in tied)
    finding = Finding.measured(widest, METHOD, cost=costs)
    return {KEY: finding._replace(clock=samples["clock"], tied=tied if tied[1:] else ())}
