"""All timing: which clock to believe, how much work to give a launch, and when to stop."""

import functools
import time
from collections.abc import Callable, Hashable, Mapping
from typing import TypeVar

import numpy as np
import pyopencl as cl

from clinfo_plus.device.bench import MAX_LOOP, SPIN_FACTOR, Bench, Launch

Key = TypeVar("Key", bound=Hashable)

# A launch, or any other command that gives an event.
Action = Launch | Callable[[], cl.Event]


class Stopwatch:
    def __init__(self, bench: Bench) -> None:
        self._bench = bench

    def _both_clocks(self, action: Action) -> tuple[float, float]:
        """Seconds by the device's timer, which is 0 if there is none, and by the host's."""
        self._bench.queue.finish()
        start = time.perf_counter()
        event = self._bench.enqueue(action) if isinstance(action, Launch) else action()
        event.wait()
        host = time.perf_counter() - start
        try:
            return (event.profile.end - event.profile.start) * 1e-9, host
        except cl.Error:
            return 0, host

    @functools.cached_property
    def clock(self) -> str:
        """ "device" if its timer agrees with the host's over a launch of some milliseconds.

        Rusticl's reads 1 ns whatever happens.
        """
        kernel, most = self._bench.kernel("basic.cl", "spin_each"), 1 << 20
        out = self._bench.upload(np.zeros(most, np.uint32))

        def launch(work: int) -> Launch:
            rounds = min(work, MAX_LOOP)
            return Launch(kernel, (16 * work // rounds,), (1,), (out, SPIN_FACTOR, rounds))

        work = _grow(lambda n: self._both_clocks(launch(n))[1], 64, most // 16 * MAX_LOOP, 0.004)
        shares = [device / host for device, host in map(self._both_clocks, [launch(work)] * 4)]
        return "device" if 0.9 <= max(shares) <= 1.02 else "host"

    def once(self, action: Action) -> float:
        trusted = self.clock == "device"
        device, host = self._both_clocks(action)
        return device if trusted and 0 < device <= host else host

    def size(self, action: Callable[[int], Action], least: int, most: int, seconds: float) -> int:
        """The work, `least` times a power of two, that takes about `seconds`, or else `most`."""
        return _grow(lambda work: self.once(action(work)), least, most, seconds)

    def sweep(
        self, actions: Mapping[Key, Action], rounds: int, best: Mapping[Key, float] | None = None
    ) -> dict[Key, float]:
        """Each action's shortest time, improving on `best`.

        Other work only ever adds time, and shuffled rounds spread a drift over all actions alike.
        """
        shortest = {key: (best or {}).get(key, np.inf) for key in actions}
        keys = list(actions)
        for _ in range(rounds):
            for index in self._bench.random.permutation(len(keys)):
                key = keys[index]
                shortest[key] = min(shortest[key], self.once(actions[key]))
        return shortest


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
