"""Only NVIDIA's driver says."""

from clinfo_plus.probes.watchdog import KEY
from clinfo_plus.profile.model import Finding, Findings


def infer(claim: bool | None) -> Findings:
    unsaid = Finding.unknown("the driver does not say")
    return {KEY: unsaid if claim is None else Finding.reported(claim)}
