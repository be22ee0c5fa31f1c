"""The least padding with which a column is as fast as a row."""

from typing import TypedDict

from clinfo_plus.probes import banks
from clinfo_plus.probes.padding import METHOD, PADDINGS, fields
from clinfo_plus.profile import timings
from clinfo_plus.profile.model import Finding, Findings
from clinfo_plus.profile.timings import Timing

CONFLICT = 1.5  # a column this much slower than it can be has conflicts
CURED = 1.25  # and one no slower than this has none
MAX_SPREAD = 0.2


class Samples(TypedDict):
    row: Timing
    columns: list[Timing]  # by padding
    banks: str  # what the probe of banks found: present, absent or unknown
    on_cpu: bool


def _padding(samples: Samples) -> Finding:
    row, columns = samples["row"]["seconds"], [timing["seconds"] for timing in samples["columns"]]
    if samples["banks"] == "absent":
        # A CPU's speed wanders by more than the margins here.
        return Finding.measured(0, banks.METHOD, "there are no banks to conflict")
    if samples["banks"] == "unknown" and samples["on_cpu"] and columns[0] < CONFLICT * row:
        finding = Finding.measured(0, METHOD, "a column is as fast as a row")
        return finding._replace(clock=samples["row"]["clock"])
    best = min(columns)
    if best >= CONFLICT * row:
        return Finding.unknown(
            f"with any padding up to {PADDINGS[-1]}, a column still takes at least "
            f"{best / row:.1f} times as long as a row"
        )
    if columns[0] < CONFLICT * best:
        # A column of a 32×32 tile conflicts in every layout of banks, so the timings missed it.
        return Finding.unknown("no clear conflict showed, but banks have not been ruled out")
    if max(timing["spread"] for timing in samples["columns"]) > MAX_SPREAD:
        return Finding.unknown("the timings varied too much")
    least = next(padding for padding in PADDINGS if columns[padding] <= CURED * best)
    finding = Finding.measured(least, METHOD, slowdown_left=round(columns[least] / row, 2))
    return finding._replace(clock=samples["row"]["clock"])


def infer(samples: Samples, element: str) -> Findings:
    unpadded = samples["columns"][0]
    slowdown = timings.timed(round(unpadded["seconds"] / samples["row"]["seconds"], 1), unpadded)
    keys = (field.key for field in fields(element))
    return dict(zip(keys, (_padding(samples), slowdown), strict=True))
