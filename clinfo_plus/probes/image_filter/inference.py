"""A weight of n bits is a multiple of 2⁻ⁿ, and within 2⁻ⁿ of the truth however it was rounded."""

from typing import TypedDict

from clinfo_plus.probes.image_filter import KEY, METHOD
from clinfo_plus.profile.model import Finding, Findings

# The fractional bits of a float coordinate between 1 and 2. No finer weight can be asked for there.
FULL_BITS = 23
# Multiples of the golden ratio spread evenly, and their low bits follow no grid.
FRACTIONS = [n * 5184445 % 2**FULL_BITS / 2**FULL_BITS for n in range(1, 129)]
# The share of a step by which the filter's own arithmetic may move a weight.
SLACK = 2.0**-10


class Samples(TypedDict):
    weights: list[float]  # for each of FRACTIONS, unless there is a flaw
    flaw: str | None


def _bits(weights: list[float]) -> Finding:
    error = max(abs(weight - true) for weight, true in zip(weights, FRACTIONS, strict=True))
    if {*weights} <= {0, 1}:
        return Finding.unknown("the linear filter did not blend the pixels of a float image")
    for bits in range(1, FULL_BITS):
        steps = [weight * 2**bits for weight in weights]
        if all(abs(step - round(step)) <= SLACK for step in steps) and error * 2**bits <= 1 + SLACK:
            return Finding.measured(bits, METHOD)
    # A filter that works in floats may round a few times.
    if error <= 2 * 2.0**-FULL_BITS:
        return Finding.measured(FULL_BITS, METHOD)
    return Finding.unknown("the filter's weights fit no number of bits")


def infer(samples: Samples) -> Findings:
    return {KEY: Finding.unknown(samples["flaw"]) if samples["flaw"] else _bits(samples["weights"])}
