"""Where a kernel can ask for a SIMD width, we ask for each and measure what it gets."""

from clinfo_plus.device import faults, verification
from clinfo_plus.device.bench import Bench
from clinfo_plus.device.session import Session
from clinfo_plus.probes import simd_width
from clinfo_plus.probes.simd_choices import KEY
from clinfo_plus.probes.simd_choices.inference import Samples, infer
from clinfo_plus.probes.simd_width.experiment import can_choose, race
from clinfo_plus.probes.simd_width.inference import Race, from_race
from clinfo_plus.profile.model import Check, Finding, Findings


def _race_at(bench: Bench, method: str, size: int) -> Race | None:
    try:
        return race(bench, method, size)
    except faults.ProbeError:
        return None


def _sample(bench: Bench, method: str, only: Finding) -> Samples:
    # Some drivers list the extension and no sizes.
    offered = sorted(set(bench.claims.widths))[:8] or [8, 16, 32]
    races = {str(n): _race_at(bench, method, n) for n in offered} if can_choose(bench) else None
    return Samples(races=races, only=[*only[:4]], claimed=bench.claims.widths)


def measure(session: Session) -> Samples:
    return _sample(session.bench, simd_width.SHARED_CELL, session.entry.finding(simd_width.KEY))


def verify(session: Session) -> list[Check]:
    """With the kernel that `measure` does not use."""
    bench, method = session.bench, simd_width.NEIGHBOURS

    def again() -> Findings:
        return infer(_sample(bench, method, from_race(race(bench, method))))

    if max(session.value(KEY) or [0]) >= bench.group_cap and can_choose(bench):
        return [Check(KEY, "inconclusive", "the group limit is too low to show the widest")]
    return verification.remeasure(session, [KEY], again)
