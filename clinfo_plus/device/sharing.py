"""Whether another program has work on a GPU.

A GPU is shared in one of two ways. It may give each program turns of about 2 ms. A launch that is
shorter than a turn then runs at full speed, and a longer one does not. Or it may let each launch
finish, and then ours wait unevenly to start.
"""

import functools
import itertools
import math
import statistics
import time
from collections.abc import Sequence
from typing import TypedDict

import numpy as np

from clinfo_plus.device.bench import BASIC, MAX_LOOP, SPIN_FACTOR, Bench, Launch
from clinfo_plus.device.timing import MOST_ITEMS, Stopwatch

# A short launch fits in a turn. A long one has this many times its work, and spans several.
SHORT_SECONDS, TIMES = 0.0006, 8
# By the clock: how many launches of each kind are timed, and the share of a long one's time that
# may be lost. The host's clock also sees the cost of launching, which varies.
ROUNDS = {"device": 3, "host": 9}
MAX_LOSS = {"device": 0.07, "host": 0.3}
# Most idle GPUs start a kernel within microseconds. A shared one ends another program's turn first.
MAX_WAIT = 0.0005
# By the host's clock, waiting cannot be told from launching. The slowest drivers need under 1 ms.
MAX_ROUND_TRIP = 0.002
TRAIN, MAX_TRAIN_LOSS = 24, 0.25  # launches, which together outlast several turns


class Times(TypedDict):
    """Seconds, for launches of each length."""

    long: list[float]
    short: list[float]
    empty: list[float]
    clock: str


class Sharing:
    def __init__(self, bench: Bench, stopwatch: Stopwatch) -> None:
        self._bench, self._stopwatch = bench, stopwatch
        self.alone_at = -math.inf  # when we last saw no other work

    def is_shared(self) -> bool:
        shared = loses_time(self.times()) or self._must_wait()
        self.alone_at = -math.inf if shared else time.monotonic()
        return shared

    @functools.cached_property
    def _launches(self) -> tuple[Launch, Launch, Launch]:
        """The long, the short and the empty one. The first two differ only in their rounds."""
        stopwatch, kernel = self._stopwatch, self._bench.kernel(BASIC, "spin_each")
        out, empty = self._bench.upload(np.zeros(MOST_ITEMS, np.uint32)), stopwatch.empty()

        def launch(items: int, rounds: int = MAX_LOOP // TIMES) -> Launch:
            return Launch(kernel, (items,), (1,), (out, SPIN_FACTOR, rounds))

        overhead = min(stopwatch.once(empty) for _ in range(5))
        items = stopwatch.size(launch, 16, MOST_ITEMS, overhead + SHORT_SECONDS / 2)
        taken = min(stopwatch.once(launch(items)) for _ in range(3)) - overhead
        items = round(items * SHORT_SECONDS / max(taken, SHORT_SECONDS / 2))
        items = min(max(items, 1), MOST_ITEMS)
        return launch(items, MAX_LOOP), launch(items), empty

    def times(self) -> Times:
        stopwatch = self._stopwatch
        rounds = [[*map(stopwatch.once, self._launches)] for _ in range(ROUNDS[stopwatch.clock])]
        long, short, empty = map(list, zip(*rounds, strict=True))
        return Times(long=long, short=short, empty=empty, clock=stopwatch.clock)

    def _must_wait(self) -> bool:
        """One that is slow to start a launch may just have been asleep."""
        stopwatch, (_, short, empty) = self._stopwatch, self._launches
        if stopwatch.clock != "device":
            return False
        if statistics.median(stopwatch.read(empty).waiting for _ in range(9)) <= MAX_WAIT:
            return False
        events = [self._bench.enqueue(short) for _ in range(TRAIN)]
        self._bench.queue.finish()
        return was_interrupted([event.profile.end / 1e9 for event in events])


def loses_time(times: Times) -> bool:
    """Whether long launches take longer than short ones predict.

    Any cost that does not grow with the loop makes the prediction longer, so it raises no alarm.
    """
    empty = statistics.median(times["empty"])
    if times["clock"] == "host" and empty > MAX_ROUND_TRIP:
        return True
    predicted = TIMES * (statistics.median(times["short"]) - empty)
    return predicted < (1 - MAX_LOSS[times["clock"]]) * (statistics.mean(times["long"]) - empty)


def was_interrupted(ends: Sequence[float]) -> bool:
    """Whether equal launches, queued together, lost turns: alone, they end at even intervals."""
    intervals = sorted(later - earlier for earlier, later in itertools.pairwise(ends))
    usual = intervals[len(intervals) // 4]
    lost = sum(interval - usual for interval in intervals if interval > usual + MAX_WAIT)
    return lost > MAX_TRAIN_LOSS * sum(intervals)
