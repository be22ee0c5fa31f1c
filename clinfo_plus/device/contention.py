"""Whether a device is fit to be timed: real hardware, with no other work on it."""

import itertools
import os
import statistics
import time
from collections.abc import Sequence
from typing import NamedTuple

from clinfo_plus.device.session import Session
from clinfo_plus.profile import timings
from clinfo_plus.profile.model import Finding

# Oclgrind makes about 10^6 multiply-adds a second, and the compilers that we know 3 × 10^8 or more.
LEAST_PACE = 2e7
MAX_FOREIGN_SHARE = 0.25  # of our cores' time
SHORTEST_WATCH = 0.15  # the kernel counts in ticks of 10 ms
# Most idle GPUs start a kernel within microseconds. A shared one ends another program's turn first.
MAX_WAIT = 0.0005
TRAIN = 24  # launches, which together outlast several turns


def is_interpreted(session: Session) -> bool:
    return session.bench.on_cpu and session.stopwatch.cpu_pace < LEAST_PACE


class Watch:
    """Afterwards, `busy` says whether other work was on the device while this was entered."""

    def __init__(self, session: Session) -> None:
        self._session, self.busy = session, False

    def __enter__(self) -> "Watch":
        if self._session.bench.on_cpu:
            self._before = _CpuTime.now()
        else:
            self.busy = _must_wait(self._session)
        return self

    def __exit__(self, error: object, *_: object) -> None:
        if not (error or self.busy):
            on_cpu = self._session.bench.on_cpu
            self.busy = _others_ran(self._before) if on_cpu else _must_wait(self._session)


def disturbed(finding: Finding) -> Finding:
    """A rate or a time is still what the device gave. A size inferred from times may be wrong."""
    if finding.method == timings.TIMING or not finding.known:
        return finding._replace(busy=True)
    if not finding.clock:
        return finding
    return Finding.unknown("other work disturbed the timings")._replace(busy=True)


class _CpuTime(NamedTuple):
    wall: float
    everyone: float  # on the cores that we may use, with what a hypervisor stole
    ours: float  # with the linkers that PoCL runs

    @classmethod
    def now(cls) -> "_CpuTime":
        names = {f"cpu{number}" for number in os.sched_getaffinity(0)}
        with open("/proc/stat") as file:
            rows = [words for words in map(str.split, file) if words and words[0] in names]
        user, nice, system, steal = 1, 2, 3, 8
        ticks = sum(int(row[column]) for row in rows for column in (user, nice, system, steal))
        return cls(time.monotonic(), ticks / os.sysconf("SC_CLK_TCK"), sum(os.times()[:4]))


def _others_ran(before: _CpuTime) -> bool:
    wall, everyone, ours = (now - then for now, then in zip(_CpuTime.now(), before, strict=True))
    capacity = max(wall, SHORTEST_WATCH) * len(os.sched_getaffinity(0))
    return everyone - ours > MAX_FOREIGN_SHARE * capacity


def _must_wait(session: Session) -> bool:
    """Whether a GPU is shared. One that is slow to start a launch may just have been asleep."""
    bench, stopwatch = session.bench, session.stopwatch
    empty = stopwatch.empty()
    waits = [stopwatch.read(empty).waiting for _ in range(9)]
    if stopwatch.clock != "device" or statistics.median(waits) <= MAX_WAIT:
        return False
    launch, _ = stopwatch.spinning(stopwatch.once, MAX_WAIT)
    events = [bench.enqueue(launch) for _ in range(TRAIN)]
    bench.queue.finish()
    return was_interrupted([event.profile.end / 1e9 for event in events])


def was_interrupted(ends: Sequence[float]) -> bool:
    """Whether equal launches, queued together, lost turns: alone, they end at even intervals."""
    intervals = sorted(later - earlier for earlier, later in itertools.pairwise(ends))
    usual = intervals[len(intervals) // 4]
    lost = sum(interval - usual for interval in intervals if interval > usual + MAX_WAIT)
    return lost > MAX_FOREIGN_SHARE * sum(intervals)
