"""fma(1 + e, 1 - e, -1) is -e² if it is fused, and 0 if the product is rounded first."""

from clinfo_plus.probes.fma import KEY, METHOD
from clinfo_plus.profile.model import Finding, Findings

SMALL = [2.0**-power for power in range(28, 44)]


def infer(answers: list[float]) -> Findings:
    finding = Finding.unknown("fma gave wrong answers")
    if answers == [-e * e for e in SMALL]:
        finding = Finding.measured(True, METHOD)
    elif not any(answers):
        reason = "the product is rounded before the sum, against the specification"
        finding = Finding.measured(False, METHOD, reason)
    return {KEY: finding._replace(claim=True)}
