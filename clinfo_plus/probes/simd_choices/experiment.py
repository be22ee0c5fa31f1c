"""Where a kernel can ask for a SIMD width, we ask for each and measure what it gets."""

from clinfo_plus.device import faults, verification
from clinfo_plus.device.bench import Bench, Program
from clinfo_plus.device.session import Session
from clinfo_plus.probes import simd_width
from clinfo_plus.probes.simd_choices import KEY
from clinfo_plus.probes.simd_choices.inference import Samples, infer
from clinfo_plus.probes.simd_width.experiment import SOURCE, can_choose, race
from clinfo_plus.probes.simd_width.inference import Race, from_race
from clinfo_plus.profile.model import Check, Finding, Findings


def _offered(bench: Bench) -> list[int]:
    # Some drivers list the extension and no sizes.
    return (sorted(set(bench.claims.widths))[:8] or [8, 16, 32]) if can_choose(bench) else []


def _race_at(bench: Bench, method: str, size: int) -> Race | None:
    try:
        return race(bench, method, size)
    except faults.ProbeError:
        return None


def _sample(bench: Bench, method: str, only: Finding) -> Samples:
    races = {str(size): _race_at(bench, method, size) for size in _offered(bench)} or None
    return Samples(races=races, only=[*only[:4]], claimed=bench.claims.widths)


def programs(session: Session) -> list[Program]:
    return [(SOURCE, f"-DWIDTH={size}") for size in _offered(session.bench)]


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
