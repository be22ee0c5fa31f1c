"""A driver that spins uses about one core while it waits, and one that sleeps almost none."""

from typing import TypedDict

from clinfo_plus.probes.busy_wait import KEY, METHOD
from clinfo_plus.profile.model import Finding, Findings

SPINNING, SLEEPING = 0.7, 0.2


class Samples(TypedDict):
    """Cores in use during the wait."""

    thread: float
    process: float
    on_cpu: bool


def infer(samples: Samples) -> Findings:
    used = samples["thread" if samples["on_cpu"] else "process"]
    if used > SPINNING or samples["process"] < SLEEPING:
        finding = Finding.measured(used > SPINNING, METHOD, cores=round(used, 2))
        return {KEY: finding._replace(clock="host")}
    if samples["on_cpu"]:
        return {KEY: Finding.unknown("the kernels themselves run on the CPU")}
    return {KEY: Finding.unknown(f"waiting used {used:.0%} of a core")}
