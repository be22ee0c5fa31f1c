"""From a function's errors and times to its values."""

from typing import Any, TypedDict

from clinfo_plus.probes.math import METHOD, fields
from clinfo_plus.profile import timings
from clinfo_plus.profile.model import Finding, Findings
from clinfo_plus.profile.timings import Timing

GROSSLY_WRONG = "its answers are not even near the right ones"


class Accuracy(TypedDict):
    worst_ulp: float
    evidence: dict[str, Any]


class Samples(TypedDict):
    ordinary: Accuracy | None  # None if the answers are grossly wrong
    native: Accuracy | None
    limit: float  # the specification's, in ulp
    timings: list[Timing] | str  # of both forms, or why there are none


def _error(accuracy: Accuracy | None) -> Finding:
    if not accuracy:
        return Finding.unknown(GROSSLY_WRONG)
    worst = timings.figure(round(accuracy["worst_ulp"], 2))
    return Finding.measured(worst, METHOD, **accuracy["evidence"])


def infer(samples: Samples, name: str) -> Findings:
    ordinary, limit, times = _error(samples["ordinary"]), samples["limit"], samples["timings"]
    flaw = ordinary.reason
    if ordinary.known and ordinary.value > limit:
        flaw = f"the specification allows {limit} ulp"
    conforms = Finding.measured(not flaw, METHOD, flaw, limit=limit)
    if isinstance(times, str):
        speedup = Finding.unknown(times)
    else:
        speedup = timings.timed(round(times[0]["seconds"] / times[1]["seconds"], 2), times[1])
    findings = ordinary, conforms, _error(samples["native"]), speedup
    return {field.key: finding for field, finding in zip(fields(name), findings, strict=True)}
