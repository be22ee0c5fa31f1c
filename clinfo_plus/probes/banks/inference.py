"""From the time of each stride to the number and width of the banks.

For every plausible design we count the passes that the experiment's own addresses would need,
and fit that to the timings. The height of the curve depends on how many lanes are served at
once and on overheads, so it says little; the stride at which it flattens gives banks × bytes.
To split that product, work-items that all queue at one bank are spread over neighbouring words:
the queue shortens only once those lie in different banks.
"""

import functools
import itertools
from typing import NamedTuple, TypedDict

import numpy as np
from numpy.typing import NDArray

from clinfo_plus.probes.banks import KEYS, METHOD
from clinfo_plus.profile.model import Finding, Findings

# In words of 4 bytes. The drop at odd strides tells banks apart from a cache running out.
STRIDES = (1, 2, 3, 4, 5, 8, 9, 16, 17, 32, 33, 64, 65, 128, 129, 256, 257)
SPREADS = (2, 4, 8)
SPREAD_STRIDE = 128  # a whole number of rows in every design
# Work-item i reads word i × stride + i % spread.
PATTERNS = (*((stride, 1) for stride in STRIDES), *((SPREAD_STRIDE, n) for n in SPREADS))

BANKS = (16, 32, 64)
BANK_BYTES = (4, 8)
LANES = (4, 8, 16, 32, 64)
# Designs that we would not publish. They compete, so that one is not taken for its neighbour.
OTHER_BANKS = (4, 8, 128)
OTHER_BANK_BYTES = (16,)

MAX_MISFIT = 0.1  # the root mean square of log(measured / fitted)
MIN_CONTRAST = 2.0  # between a bad stride and the odd one beside it, to believe in banks
MAX_FLAT_CONTRAST = 1.3  # the same, to deny them
MIN_LEAD = 2.0  # a rival's misfit over the winner's
NOISE_FLOOR = 0.02  # a misfit below this is luck
OVERHEADS = np.concatenate([[0], np.geomspace(0.05, 32, 64)])[:, None]  # in passes

Floats = NDArray[np.float64]


class Strides(TypedDict):
    group: int
    words: int  # the window in which addresses wrap round
    strides: list[int]
    seconds: list[float]
    spread_seconds: list[float]  # for each of SPREADS
    doubled: float  # stride 1 with twice the reads, to show that it is the reads that we time
    claimed: int | None  # the banks that the vendor's own query gives


class Samples(TypedDict):
    reads: Strides
    chain: Strides | None  # from a second kernel, if the first gave an answer
    clock: str


class Design(NamedTuple):
    banks: int
    bank_bytes: int
    lanes: int


@functools.cache
def passes(design: Design, group: int, words: int) -> Floats:
    """For each pattern, the mean depth of the longest queue. Lanes that read one word share it."""
    lanes, ids = min(design.lanes, group), np.arange(group)
    addresses = np.array([ids * stride + ids % spread for stride, spread in PATTERNS])
    cells = addresses % words * 4 // design.bank_bytes
    batches = np.sort(cells.reshape(-1, lanes))
    distinct = np.diff(batches, prepend=-1) != 0
    queues = batches % design.banks + design.banks * np.arange(len(batches))[:, None]
    depths = np.bincount(queues[distinct], minlength=len(batches) * design.banks)
    return np.asarray(depths.reshape(len(cells), -1, design.banks).max(2).mean(1), np.float64)


def misfit(cost: Floats, seconds: Floats) -> float:
    """The best that any overhead can do, whether it adds to the passes or hides behind them."""
    shapes = np.concatenate([cost + OVERHEADS, np.maximum(cost, OVERHEADS)])
    return float(np.std(np.log(seconds / shapes), axis=1).min())


@functools.lru_cache(4)
def _ranked(group: int, words: int, seconds: tuple[float, ...]) -> list[tuple[float, Design]]:
    """Each design's misfit. The experiment asks too, to know when to stop."""
    choices = itertools.product(BANKS + OTHER_BANKS, BANK_BYTES + OTHER_BANK_BYTES, LANES)
    designs, times = itertools.starmap(Design, choices), np.array(seconds)
    return sorted((misfit(passes(design, group, words), times), design) for design in designs)


def _contrast(curve: Strides) -> float:
    times = dict(zip(curve["strides"], curve["seconds"], strict=True))
    return max(times[s] / times[s + 1] for s in times if s % 2 == 0 and s + 1 in times)


def is_flat(curve: Strides) -> bool:
    return _contrast(curve) < MAX_FLAT_CONTRAST and curve["doubled"] > 1.5 * curve["seconds"][0]


def infer(samples: Samples) -> Findings:
    findings, second = fit(samples["reads"]), samples["chain"] and fit(samples["chain"])
    if second and any(
        second[key].known and second[key].value != findings[key].value for key in KEYS
    ):
        findings = dict.fromkeys(KEYS, Finding.unknown("two kernels show different banks"))
    banks, width = (findings[key]._replace(clock=samples["clock"]) for key in KEYS)
    return {KEYS[0]: banks._replace(claim=samples["reads"]["claimed"]), KEYS[1]: width}


def fit(curve: Strides) -> dict[str, Finding]:
    if is_flat(curve):
        reason = "no stride is slower than the odd one beside it"
        if curve["claimed"]:
            return dict.fromkeys(KEYS, Finding.unknown(f"{reason}, but the driver reports banks"))
        return dict.fromkeys(KEYS, Finding.measured(None, METHOD, reason))
    if _contrast(curve) < MIN_CONTRAST:
        return dict.fromkeys(KEYS, Finding.unknown("the stride timings show no clear pattern"))

    fits = _ranked(curve["group"], curve["words"], (*curve["seconds"], *curve["spread_seconds"]))
    error, best = fits[0]
    if error > MAX_MISFIT or best.banks not in BANKS or best.bank_bytes not in BANK_BYTES:
        return dict.fromkeys(KEYS, Finding.unknown("no known layout of banks fits the timings"))
    rival_error, rival = next(fit for fit in fits if fit[1][:2] != best[:2])
    if rival_error < MIN_LEAD * max(error, NOISE_FLOOR):
        tie = " and ".join(f"{d.banks} banks of {d.bank_bytes} bytes" for d in (best, rival))
        return dict.fromkeys(KEYS, Finding.unknown(f"{tie} fit the timings alike"))
    banks = Finding.measured(best.banks, METHOD, lanes=best.lanes, misfit=round(error, 3))
    return {KEYS[0]: banks, KEYS[1]: Finding.measured(best.bank_bytes, METHOD)}
