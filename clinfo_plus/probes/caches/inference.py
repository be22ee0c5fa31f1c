"""From the latency at each working set to the levels of cache that clearly show."""

import bisect
import itertools
import math
from typing import NamedTuple, TypedDict

import numpy as np

from clinfo_plus.probes.caches import KEYS, METHOD
from clinfo_plus.profile.model import Finding, Findings

RISE = 1.2  # between two sizes, to look between them
FLAT = 1.3  # the most that latency varies along a plateau
SPAN = 1.9  # the least that size does
# A shared L3 can show a false plateau up to 3.4× wide, so a real one past 2 MiB must be wider.
PRIVATE_BYTES, SHARED_SPAN = 2 << 20, 5
# The least step between levels. Running out of TLB entries makes smaller ones.
STEP = 1.8
# A cache ends where the latency has made this share of its rise, on a logarithmic scale.
# A CPU's pages fall unevenly on its caches' sets, so misses begin well before one is full.
EDGE, CPU_EDGE = 0.4, 0.62
# It has ended by this multiple of its latency in any case. A taller rise may hide a level that
# shows no plateau, and that level's size must not be given to this one.
LATEST_EDGE = 2.4
# A level's latency must stay flat up to this share of its size. If it rose earlier, that size may
# be a second level's, less than STEP slower. A CPU can run out of TLB entries past a third.
FLAT_SHARE, CPU_FLAT_SHARE = 2 / 3, 1 / 3


class Samples(TypedDict):
    bytes: list[int]
    nanoseconds: list[float]
    flushed: float | None  # the largest ring's time after every cache was emptied, if they could be
    on_cpu: bool
    clock: str


class Plateau(NamedTuple):
    first: int
    last: int
    latency: float


def _plateaus(sizes: list[int], times: list[float], on_cpu: bool) -> list[Plateau]:
    """Level stretches, each a clear step above the one before. `times` never fall."""
    found: list[Plateau] = []
    first = 0
    while first < len(sizes):
        last = max(index for index, time in enumerate(times) if time <= FLAT * times[first])
        span = SHARED_SPAN if on_cpu and sizes[first] > PRIVATE_BYTES else SPAN
        if sizes[last] < span * sizes[first]:
            first += 1
            continue
        middle = math.sqrt(sizes[first] * sizes[last])
        plateau = Plateau(first, last, float(np.interp(middle, sizes, times)))
        if not found or plateau.latency >= STEP * found[-1].latency:
            found.append(plateau)
        first = last + 1
    return found


def infer(samples: Samples) -> Findings:
    return {key: found._replace(clock=samples["clock"]) for key, found in _levels(samples).items()}


def _levels(curve: Samples) -> Findings:
    sizes, on_cpu = curve["bytes"], curve["on_cpu"]
    # A larger ring is never quicker, so a time above a later one was disturbed.
    times = list(itertools.accumulate(reversed(curve["nanoseconds"]), min))[::-1]
    plateaus = _plateaus(sizes, times, on_cpu)
    at_half = np.interp(sizes[-1] / 2, sizes, times)
    # The largest ring may have been disturbed, so the last step must show before it. On a CPU it
    # must show well before, since memory's latency rises slowly as TLB entries run out.
    before_last = at_half if on_cpu else times[-2]
    caches, left_out, nothing = [], False, "the latency showed no clear step"
    for plateau, after in itertools.zip_longest(plateaus, plateaus[1:]):
        if after or before_last >= STEP * plateau.latency:
            beyond = after.latency if after else times[-1]
            rise = (beyond / plateau.latency) ** (CPU_EDGE if on_cpu else EDGE)
            edge = plateau.latency * min(rise, LATEST_EDGE)
            high = bisect.bisect_left(times, edge)
            if sizes[high] >= 2 * sizes[high - 1] and times[high] > RISE * times[high - 1]:
                nothing = "time ran out before the end of a cache was found"
                break
            size = math.exp(np.interp(math.log(edge), np.log(times), np.log(sizes)))
            inside = np.interp(size * (CPU_FLAT_SHARE if on_cpu else FLAT_SHARE), sizes, times)
            if inside > FLAT * plateau.latency:
                left_out = True
                continue
            caches.append({"bytes": _rounded(size), "latency_ns": float(f"{plateau.latency:.3g}")})
    if not caches and not left_out:
        return dict.fromkeys(KEYS, Finding.unknown(nothing))
    latency = Finding.measured(float(f"{times[-1]:.3g}"), METHOD, bytes=sizes[-1])
    if times[-1] > FLAT * at_half:
        latency = Finding.unknown(f"the latency was still rising at {sizes[-1] >> 20} MiB")
    elif (curve["flushed"] or math.inf) > FLAT * times[-1]:
        latency = Finding.unknown(
            f"a cache may hold the whole largest ring, of {sizes[-1] >> 20} MiB"
        )
    uneven = Finding.unknown("the latency rose within each level found, so each may be two caches")
    return {KEYS[0]: Finding.measured(caches, METHOD) if caches else uneven, KEYS[1]: latency}


def _rounded(size: float) -> int:
    """To 4, 5, 6 or 7 times a power of two, and rather down: a block sized too large misses."""
    unit = 1 << max(int(size).bit_length() - 3, 0)
    return int(size / unit + 0.15) * unit
