"""The cost of an awkward global size.

Left to choose, a driver without partial launches must pick a group size that divides the global
size. For a prime that is 1, and most of each SIMD group idles.
"""

from pathlib import Path

import numpy as np

from clinfo_plus.device import faults
from clinfo_plus.device.bench import SPIN_FACTOR, Launch, Program, expect, poison, spun
from clinfo_plus.device.session import Session
from clinfo_plus.probes.awkward_size import PRIME, ROUND
from clinfo_plus.probes.awkward_size.inference import Samples

SOURCE = Path(__file__).with_name("awkward.cl")
SMALLER_PRIMES = (1031, 16381, 131071)
ROUNDS = 16  # a little arithmetic for each work-item, as in a typical element-wise kernel
MAX_SECONDS = 0.1


def programs(session: Session) -> list[Program]:
    return [(SOURCE, "")]


def measure(session: Session) -> Samples:
    bench, stopwatch = session.bench, session.stopwatch
    kernel = bench.kernel(SOURCE, "element_wise")
    if session.entry.finding("launch.max_group_size").disputed:
        raise faults.ProbeError("the driver might choose a group size above the limit")
    out = bench.output(ROUND)

    def launch(items: int) -> Launch:
        return Launch(kernel, (items,), None, (out, SPIN_FACTOR, ROUNDS))

    # Each launch shows that the next size is safe to launch. The smaller ones are mostly overhead.
    for items, following in zip(SMALLER_PRIMES, (*SMALLER_PRIMES[1:], PRIME), strict=True):
        if stopwatch.sweep({items: launch(items)}, 4)[items] * following / items > MAX_SECONDS:
            raise faults.ProbeError(f"{PRIME} work-items would take too long for one launch")
    for items in (PRIME, ROUND):
        bench.write(out, poison(ROUND, np.uint32))
        bench.enqueue(launch(items))
        expect(bench.read(out)[:items], spun(np.arange(items), ROUNDS), "the launch")
    seconds = stopwatch.sweep({items: launch(items) for items in (PRIME, ROUND)}, 7)
    return Samples(seconds=[*seconds.values()], clock=stopwatch.clock)
