"""Caches, by pointer chasing.

One work-item follows a ring of cache lines in random order, which no prefetcher can foresee. The
time for a step stays level while the ring fits in a cache and rises when it does not. We double
the ring's size, then look more closely wherever the time rose.

A CPU's driver gives each launch to any of its cores, where the ring may not be cached. With many
cores that invents levels, so the driver is held to one core while a ring is timed.
"""

import contextlib
import itertools
import math
from collections.abc import Callable
from pathlib import Path

import numpy as np

from clinfo_plus.device.bench import MAX_LOOP, Launch, Program, expect, round_up
from clinfo_plus.device.session import Session
from clinfo_plus.device.timing import Deadline
from clinfo_plus.probes.caches import cores
from clinfo_plus.probes.caches.inference import RISE, Samples

SOURCE = Path(__file__).with_name("caches.cl")
SMALLEST, LARGEST = 4 << 10, 128 << 20
STEPS = 64  # in a round of the kernel's loop
# A short launch is less likely to meet other programs' work. But caches may be emptied between
# launches, so each must go round the ring many times.
SHORTEST, LONGEST, LAPS = 0.0003, 0.003, 32
TIMING_SECONDS, WARMING_SECONDS = 0.008, 0.03
# Another thread may share a CPU's core unseen, and some pages compete for the same cache sets. So
# its small rings are timed again, at other moments, on other cores and in other pages.
REVISITED, REVISITS = 2 << 20, 5
FLUSHED_ROUNDS = 256  # some milliseconds of misses
FINEST = 1.1  # the ratio of the closest sizes


class _Chaser:
    def __init__(self, session: Session) -> None:
        self._bench, self._stopwatch = session.bench, session.stopwatch
        self._link = self._bench.kernel(SOURCE, "link_ring")
        self._chase = self._bench.kernel(SOURCE, "chase")
        self._arrays, self._ring = session.arrays, session.arrays.target
        self.largest = min(LARGEST, 4 * self._arrays.words)
        self._line = self._bench.limits.cache_line
        self._cores = cores.nearby(1 + REVISITS) if self._bench.on_cpu else []
        self._shortest = self._stopwatch.long_enough(SHORTEST)

    def nanoseconds(self, size: int, visit: int) -> float:
        """The time for a step round a ring of `size` bytes. Each further visit is elsewhere."""
        places = self.largest // REVISITED
        start = REVISITED * int(self._bench.random.integers(places)) if visit else 0
        with cores.held_to(self._cores[visit]) if self._cores else contextlib.nullcontext():
            return self._time_ring(size, start)

    def flushed_nanoseconds(self, size: int) -> float | None:
        """The same for lines that no cache holds, since a much larger array was read after them.

        This is the control for the latency of memory: a ring that fits a cache is quicker.
        """
        if self._bench.limits.cache_bytes > 4 * self._arrays.words:
            return None
        with cores.held_to(self._cores[0]) if self._cores else contextlib.nullcontext():
            follow, check = self._link_ring(size, 0)
            self._arrays.read_source()
            rounds = max(min(size // self._line // 8 // STEPS, FLUSHED_ROUNDS), 1)
            seconds = min(follow(rounds) for _ in range(3))
        check()
        return seconds / (rounds * STEPS) * 1e9

    def _time_ring(self, size: int, start: int) -> float:
        follow, check = self._link_ring(size, start)
        each = step_seconds(follow, size // self._line, self._shortest)
        check()
        return each * 1e9

    def _link_ring(
        self, size: int, start: int
    ) -> tuple[Callable[[int], float], Callable[[], None]]:
        """Functions to time some rounds of a new ring, and to check where they ended."""
        bench, count = self._bench, size // self._line
        lines = bench.random.permutation(count) + start // self._line
        order = (lines * (self._line // 4)).astype(np.uint32)
        group = bench.group_for(self._link, 64)
        items = round_up(count, group)
        bench.run(self._link, (items,), (group,), bench.upload(order), count, self._ring)
        place, taken = bench.upload(order[:1]), 0

        def follow(rounds: int) -> float:
            nonlocal taken
            taken += rounds * STEPS
            launch = Launch(self._chase, (1,), (1,), (self._ring, place, rounds))
            return self._stopwatch.once(launch)

        return follow, lambda: expect(
            bench.read(place), [order[taken % count]], "the pointer chase"
        )


def step_seconds(follow: Callable[[int], float], count: int, shortest: float) -> float:
    """The time for a step round a ring of `count` lines, given the time to follow some rounds."""
    taken = 0

    def chase(seconds: float, each: float) -> float:
        """The time for a step, from a launch sized to take `seconds` at `each` a step."""
        nonlocal taken
        rounds = min(max(int(max(seconds, shortest) / each / STEPS), 1), MAX_LOOP)
        taken += rounds * STEPS
        return follow(rounds) / (rounds * STEPS)

    # The first launch is sized by a guess, and can be mostly overhead.
    each = chase(shortest, chase(shortest, 1e-7))
    # One whole lap leaves the caches as every later lap will find them.
    while taken < count:
        each = chase(min(WARMING_SECONDS, (count - taken + STEPS) * each), each)
    seconds = min(max(LAPS * count * each, shortest), LONGEST)
    return min(chase(seconds, each) for _ in range(math.ceil(TIMING_SECONDS / seconds)))


def explore(
    nanoseconds: Callable[[int, int], float], largest: int, small: int, deadline: Deadline
) -> dict[int, float]:
    """Time rings, given a size and a visit's number, until every rise has been seen closely.

    Rings up to `small` are cheap, so the deadline ends only their further visits.
    """
    sizes = [SMALLEST << power for power in range((largest // SMALLEST).bit_length())]
    times: dict[int, float] = {}
    while sizes:
        times.update({size: nanoseconds(size, 0) for size in sizes})
        for visit, size in itertools.product(range(1, REVISITS + 1), times):
            if size <= small and not deadline.passed:
                times[size] = min(times[size], nanoseconds(size, visit))
        sizes = [
            round(math.sqrt(low * high) / 128) * 128
            for low, high in itertools.pairwise(sorted(times))
            if times[high] > RISE * times[low] and high > FINEST * low
            if low <= small or not deadline.passed
        ]
    return dict(sorted(times.items()))


def programs(session: Session) -> list[Program]:
    return [(SOURCE, "")]


def measure(session: Session) -> Samples:
    chaser, small = _Chaser(session), REVISITED if session.bench.on_cpu else 0
    times = explore(chaser.nanoseconds, chaser.largest, small, session.deadline(20))
    return Samples(
        bytes=[*times],
        nanoseconds=[*times.values()],
        flushed=chaser.flushed_nanoseconds(max(times)),
        on_cpu=session.bench.on_cpu,
        clock=session.stopwatch.clock,
    )
