"""Each case has one right answer for each legal behaviour. Any other answer gives unknown.

Floats are given by their bits, since a driver can make the host's own arithmetic flush denormals.
"""

import struct
from typing import NamedTuple, TypedDict

from clinfo_plus.probes.float_arithmetic import CANCELLATION, CONTRACTION, DENORMALS, UNDERFLOW
from clinfo_plus.profile.model import Finding, Findings

FORMS = ("expression", "statements", "unfusable", "product", "sum")
SIGN = 1 << 31


class Samples(TypedDict):
    answers: dict[str, list[int]]  # by form, for each of its OPERANDS
    claimed: bool | None  # CL_FP_DENORM


class Case(NamedTuple):
    a: int
    b: int
    exact: int
    flushed: int  # if denormal operands or results count as zero


def bits(number: float) -> int:
    return int.from_bytes(struct.pack("<f", number), "little")


def _times_tiny(factor: float) -> int:
    """The bits of factor × FLT_MIN, for a positive factor."""
    return int(factor * 2**23) if factor < 1 else bits(factor * 2.0**-126)


# (1 + e)(1 + f) - 1 is e + f + ef. Here ef is under half an ulp of 1, so a product loses it whether
# it is rounded to nearest or towards zero. The exact result fits in a float.
_SMALL = [(i * 2.0**-16, j * 2.0**-16) for i, j in ((1, 1), (3, 5), (7, 2), (11, 13), (15, 9))]
FUSED = [bits(e + f + e * f) for e, f in _SMALL]
UNFUSED = [bits(e + f) for e, f in _SMALL]

# The first of each is the control, which has only normal numbers.
CASES = {
    "product": [
        Case(_times_tiny(3), bits(0.5), _times_tiny(1.5), _times_tiny(1.5)),
        Case(_times_tiny(3), bits(0.25), _times_tiny(0.75), 0),
        Case(_times_tiny(0.75), bits(4), _times_tiny(3), 0),
        Case(_times_tiny(1), bits(2.0**-23), 1, 0),
        Case(1, bits(2.0**24), _times_tiny(2), 0),
    ],
    "sum": [
        Case(_times_tiny(3), SIGN | _times_tiny(1), _times_tiny(2), _times_tiny(2)),
        Case(_times_tiny(1.5), SIGN | _times_tiny(1), _times_tiny(0.5), 0),
        Case(_times_tiny(0.75), _times_tiny(0.5), _times_tiny(1.25), 0),
        Case(_times_tiny(1), _times_tiny(0.5), _times_tiny(1.5), _times_tiny(1)),
        Case(1, 2, 3, 0),
    ],
}
OPERANDS = {
    form: [(case.a, case.b, 0) for case in CASES[form]]
    if form in CASES
    else [(bits(1 + e), bits(1 + f), bits(-1)) for e, f in _SMALL]
    for form in FORMS
}


def _contraction(answers: dict[str, list[int]]) -> Finding:
    if answers["unfusable"] != UNFUSED:
        return Finding.unknown("a product and a sum that cannot be fused gave wrong answers")
    models = {"none": (UNFUSED, UNFUSED), "expression": (FUSED, UNFUSED), "any": (FUSED, FUSED)}
    for name, model in models.items():
        if (answers["expression"], answers["statements"]) == model:
            return Finding.measured(name, CANCELLATION)
    return Finding.unknown("the answers of a * b + c fit no rule of contraction")


def _denormals(answers: dict[str, list[int]], claimed: bool | None) -> Finding:
    kept = []
    for form, cases in CASES.items():
        for case, answer in zip(cases, answers[form], strict=True):
            # The sign of a flushed zero is not defined.
            if (0 if answer == SIGN else answer) not in (case.exact, case.flushed):
                return Finding.unknown(f"a {form} of small numbers gave a wrong answer")
            if case.exact != case.flushed:
                kept.append(answer == case.exact)
    reason = None
    if any(kept) and not all(kept):
        reason = "some denormals are kept and others flushed"
    elif all(kept) and claimed is False:
        reason = "denormals are kept, although the driver does not promise it"
    return Finding.measured(all(kept), UNDERFLOW, reason)


def infer(samples: Samples) -> Findings:
    answers, claimed = samples["answers"], samples["claimed"]
    return {
        CONTRACTION: _contraction(answers),
        DENORMALS: _denormals(answers, claimed)._replace(claim=claimed),
    }
