"""The cost of an awkward global size.

Left to choose, a driver without partial launches must pick a group size that divides the global
size. For a prime that is 1, and most of each SIMD group idles.
"""

import numpy as np

from clinfo_plus.device import faults, timing
from clinfo_plus.device.bench import SPIN_FACTOR, Launch, expect, poison, spun
from clinfo_plus.device.session import Session
from clinfo_plus.profile.model import Finding
from clinfo_plus.profile.protocol import Outcome

KEY = "launch.awkward_slowdown"
PRIME, ROUND = 1048573, 1048576
TRIAL_PRIMES = (1031, 16381, 131071)
ROUNDS = 16  # a little arithmetic for each work-item, as in a typical element-wise kernel
MAX_SECONDS = 0.1


def measure(session: Session) -> list[float]:
    """Seconds for the prime size and for the round one."""
    bench, stopwatch = session.bench, session.stopwatch
    kernel = bench.kernel("basic.cl", "spin_each")
    if session.entry.finding("launch.max_group_size").details.get("errors"):
        raise faults.StepError("the driver might choose a group size that has given wrong data")
    out = bench.output(ROUND)

    def launch(items: int) -> Launch:
        return Launch(kernel, (items,), None, (out, SPIN_FACTOR, ROUNDS))

    # Each trial shows that the next size is safe to launch. The smaller ones are mostly overhead.
    for items, following in zip(TRIAL_PRIMES, (*TRIAL_PRIMES[1:], PRIME), strict=True):
        if stopwatch.sweep({items: launch(items)}, 4)[items] * following / items > MAX_SECONDS:
            raise faults.StepError(f"{PRIME} work-items would take too long for one launch")
    for items in (PRIME, ROUND):
        bench.write(out, poison(ROUND, np.uint32))
        bench.enqueue(launch(items))
        expect(bench.read(out)[:items], spun(np.arange(items), ROUNDS), "the launch")
    return list(stopwatch.sweep({items: launch(items) for items in (PRIME, ROUND)}, 7).values())


def infer(seconds: list[float]) -> Finding:
    return Finding.measured(round(seconds[0] / seconds[1], 1), timing.METHOD)


def run(session: Session) -> Outcome:
    seconds = measure(session)
    return Outcome({KEY: infer(seconds).noting(clock=session.stopwatch.clock)}, samples=seconds)
