"""All timing: which clock to believe, how much work to give a launch, and when to stop."""

import bisect
import functools
import statistics
import time
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import NamedTuple, TypeVar

import numpy as np
import pyopencl as cl
from numpy.typing import NDArray

from clinfo_plus.device.bench import BASIC, MAX_LOOP, SPIN_FACTOR, Bench, Launch, power_of_two_below
from clinfo_plus.profile.timings import Timing

Key = TypeVar("Key", bound=Hashable)

# A launch, several in a row, or any other command that gives an event.
Action = Launch | list[Launch] | Callable[[], cl.Event]

LONGEST_LAUNCH = 0.1
MOST_ITEMS = 1 << 20
# A launch is made this many times as long as an empty one, up to so many seconds.
OVER_EMPTY, MOST_OVER_EMPTY_SECONDS = 20, 0.02

# Timings are steady once the best few agree, after time enough for clocks to rise.
AGREEING, AGREEMENT = 3, 0.01
LEAST_REPEATS, LEAST_SECONDS, MOST_SECONDS = 7, 0.06, 0.6
# The host's cores and memory are shared with work that we may not see, so a good time is rarer.
LEAST_HOST_SECONDS = 0.6
# For ratios on the host's cores, a launch is shorter than the scheduler's time slice if it can be.
TURN_SECONDS, LEAST_TURNS, SETTLING_TURNS = 0.0006, 3, 24
SETTLED = 1.08  # the ends of a ratio's confidence interval, one over the other


class Reading(NamedTuple):
    """Seconds. Those by the device's timer are 0 if it has none."""

    host: float
    device: float = 0
    waiting: float = 0  # from the first command's queueing to its start


class Stopwatch:
    def __init__(self, bench: Bench) -> None:
        self._bench = bench
        self.after_series: Callable[[], None] | None = None  # of timings that make a figure

    def read(self, action: Action) -> Reading:
        self._bench.queue.finish()
        start = time.perf_counter()
        launches = [action] if isinstance(action, Launch) else action
        events = [launches()] if callable(launches) else list(map(self._bench.enqueue, launches))
        events[-1].wait()
        host = time.perf_counter() - start
        try:
            queued, started = events[0].profile.queued, events[0].profile.start
            return Reading(host, (events[-1].profile.end - started) / 1e9, (started - queued) / 1e9)
        except cl.Error:
            return Reading(host)

    def empty(self) -> Launch:
        kernel = self._bench.kernel(BASIC, "spin_each")
        return Launch(kernel, (1,), (1,), (self._bench.output(1), SPIN_FACTOR, 0))

    def spinning(
        self, seconds_for: Callable[[Launch], float], seconds: float
    ) -> tuple[Launch, int]:
        """A launch that takes about `seconds` by that measure, and its multiply-adds."""
        kernel, most = self._bench.kernel(BASIC, "spin_each"), 1 << 20
        out = self._bench.upload(np.zeros(most, np.uint32))

        def launch(work: int) -> Launch:
            rounds = min(work, MAX_LOOP)
            return Launch(kernel, (16 * work // rounds,), (1,), (out, SPIN_FACTOR, rounds))

        work = _grow(lambda n: seconds_for(launch(n)), 64, most // 16 * MAX_LOOP, seconds)
        return launch(work), 16 * work

    @functools.cached_property
    def clock(self) -> str:
        """The device's, if it accounts for a long launch as the host's clock does."""
        empty = self.empty()
        round_trip = statistics.median(self.read(empty).host for _ in range(5))
        seconds = min(0.004 + 4 * round_trip, MOST_OVER_EMPTY_SECONDS)
        launch, _ = self.spinning(lambda action: self.read(action).host, seconds)
        agrees = any(timer_agrees(self.read(launch), round_trip) for _ in range(4))
        return "device" if agrees else "host"

    @functools.cached_property
    def cpu_pace(self) -> float:
        """A CPU device's multiply-adds for each second of our own CPU time, whatever else runs."""

        def cost(action: Launch) -> float:
            start = time.process_time()
            self.read(action)
            return time.process_time() - start

        launch, work = self.spinning(cost, 0.004)
        return work / min(cost(launch) for _ in range(3))

    def once(self, action: Action) -> float:
        trusted = self.clock == "device"
        host, device, _ = self.read(action)
        return device if trusted and 0 < device <= host else host

    @functools.cached_property
    def _overhead(self) -> float:
        """What an empty launch reads as. By the host's clock that can be half a millisecond."""
        empty = self.empty()
        return min(self.once(empty) for _ in range(9))

    def long_enough(self, seconds: float) -> float:
        """`seconds`, or longer if the cost of launching would be a large part of it."""
        return max(seconds, min(OVER_EMPTY * self._overhead, MOST_OVER_EMPTY_SECONDS))

    def size(self, action: Callable[[int], Action], least: int, most: int, seconds: float) -> int:
        """The work, `least` times a power of two, that takes about `seconds`, or else `most`."""
        return _grow(lambda work: self.once(action(work)), least, most, seconds)

    def workload(
        self, launch: Callable[[int, int], Action], group: int, rounds: range, seconds: float
    ) -> tuple[int, int]:
        """The work-items, and the rounds of a loop for each, that take about `seconds`.

        The work-items grow first: some drivers report one compute unit for a whole GPU.
        """
        items = self.size(lambda n: launch(n, rounds.start), *self._item_bounds(group), seconds)
        return items, self.size(lambda n: launch(items, n), rounds.start, rounds.stop, seconds)

    def _item_bounds(self, group: int) -> tuple[int, int]:
        least = self._bench.limits.compute_units * group
        return least, least * power_of_two_below(MOST_ITEMS // least)

    def steady(self, action: Action, *, round_trip: bool = False, brief: bool = False) -> Timing:
        """Warm up, then repeat until steady. A `round_trip` is as the host sees it.

        A caller that wants the usual time, and not the best, can be `brief`.
        """
        self.once(action)
        times: list[float] = []
        on_host = self._bench.on_cpu or round_trip
        least = LEAST_HOST_SECONDS if on_host and not brief else LEAST_SECONDS
        start = time.monotonic()
        while True:
            bisect.insort(times, self.read(action).host if round_trip else self.once(action))
            spent = time.monotonic() - start
            if len(times) >= LEAST_REPEATS and spent > least:
                agreed = times[AGREEING - 1] <= times[0] * (1 + AGREEMENT)
                if agreed or spent > MOST_SECONDS:
                    break
        return self._concluded([times], "host" if round_trip else self.clock)[0]

    def best(self, action: Action, seconds: float, *, round_trip: bool = False) -> Timing:
        """The best time within `seconds`, for a caller who cannot wait for a steady one."""
        deadline, times = Deadline(seconds), list[float]()
        while len(times) < AGREEING or not deadline.passed:
            times.append(self.read(action).host if round_trip else self.once(action))
        return self._concluded([times], "host" if round_trip else self.clock)[0]

    def sweep(self, actions: Mapping[Key, Action], rounds: int) -> dict[Key, float]:
        """Each action's shortest time."""
        return {key: timing["seconds"] for key, timing in self.compare(actions, rounds).items()}

    def compare(self, actions: Mapping[Key, Action], rounds: int) -> dict[Key, Timing]:
        """Time actions against each other. Shuffled rounds spread a drift over all alike."""
        times = self._turns([*actions.values()], rounds)
        return dict(zip(actions, self._concluded(times.tolist(), self.clock), strict=True))

    def items_for_turn(self, launch: Callable[[int], Action], group: int) -> int:
        """The work-items for `relative_speeds`, by the best of a few times: cores may be busy."""

        def shortest(items: int) -> float:
            return min(self.once(launch(items)) for _ in range(3))

        return _grow(shortest, *self._item_bounds(group), self.long_enough(TURN_SECONDS))

    def relative_speeds(self, actions: Sequence[Action], deadline: "Deadline") -> list[float]:
        """Each action's speed over the first's, on cores that other work may be using.

        There the best times mislead: one action may get all the cores once, and another never.
        Actions in one short turn mostly meet the same conditions, so we take the median turn's
        ratio, and more turns until that is settled.
        """
        times = self._turns(actions, LEAST_TURNS)
        while not (deadline.passed or _is_settled(times[0] / times)):
            times = np.hstack([times, self._turns(actions, 1)])
        return [*map(float, np.median(times[0] / times, axis=1))]

    def _turns(self, actions: Sequence[Action], turns: int) -> NDArray[np.float64]:
        times = np.zeros((len(actions), turns))
        for turn in range(turns):
            for index in self._bench.random.permutation(len(actions)):
                times[index, turn] = self.once(actions[index])
        return times

    def _concluded(self, series: list[list[float]], clock: str) -> list[Timing]:
        if self.after_series:
            self.after_series()
        return [_summary(times, clock) for times in series]


def _is_settled(ratios: NDArray[np.float64]) -> bool:
    """Whether the median of each row is known well enough."""
    if (turns := ratios.shape[1]) < SETTLING_TURNS:
        return False
    doubt = turns**-0.5  # two standard errors of the median's rank
    low, high = np.quantile(ratios, [0.5 - doubt, 0.5 + doubt], axis=1)
    return all(high <= SETTLED * low)


def _summary(times: list[float], clock: str) -> Timing:
    spread = statistics.median(times) / min(times) - 1
    return Timing(seconds=min(times), spread=spread, repeats=len(times), clock=clock)


def timer_agrees(long: Reading, round_trip: float) -> bool:
    """Whether the device's timer is right about a launch that outlasts an empty one's round trip.

    Time spent behind another program's kernel is no error of the timer, but an empty launch waits
    as long. Some timers read 1 ns, and some stamp the start just before the end.
    """
    in_all = 0.9 <= (long.waiting + long.device) / long.host <= 1.02
    return in_all and long.device >= max(0.9 * (long.host - 2 * round_trip), 0.3 * long.host)


def _grow(seconds_for: Callable[[int], float], work: int, most: int, seconds: float) -> int:
    while work < most:
        taken = seconds_for(work)
        if taken >= seconds:
            # That may have been the compiler, or another program's turn.
            taken = min(seconds_for(work), seconds_for(work))
        if taken >= seconds:
            break
        work = min(most, work * (4 if taken < seconds / 4 else 2))
    return work


class Deadline:
    """A share of the time that a step may take."""

    def __init__(self, seconds: float) -> None:
        self._end = time.monotonic() + seconds

    @property
    def left(self) -> float:
        return self._end - time.monotonic()

    @property
    def passed(self) -> bool:
        return self.left <= 0
