"""The elements of a tile's column lie a row apart, and with rows of 32 they all share a bank.

We time reading a row, then a column with each padding.
"""

from pathlib import Path

import numpy as np

from clinfo_plus.device import faults
from clinfo_plus.device.bench import MAX_LOOP, Launch, expect
from clinfo_plus.device.session import Session
from clinfo_plus.probes.padding import ELEMENT_BYTES, PADDINGS
from clinfo_plus.probes.padding.inference import Samples

SOURCE = Path(__file__).with_name("padding.cl")
SIDE, GROUP, READS = 32, 256, 16


def measure(session: Session, element: str) -> Samples:
    if element == "double":
        session.doubles()
    bench, stopwatch = session.bench, session.stopwatch
    kernel = bench.kernel(SOURCE, f"read_{element}")
    group = bench.group_for(kernel, GROUP)
    elements = SIDE * (SIDE + PADDINGS[-1])
    size = elements * ELEMENT_BYTES[element]
    if group < SIDE or not bench.fits(kernel, (group,), size):
        raise faults.ProbeError(f"the device has no room for a {SIDE}×{SIDE} tile of {element}")
    items = bench.limits.compute_units * group * (1 if bench.on_cpu else 4)
    out, ids = bench.output(items), np.arange(items) % group

    def launch(walk: tuple[int, int], rounds: int, step: int = 0) -> Launch:
        arguments = (out, bench.local(size), elements, SIDE, *walk, step, rounds)
        return Launch(kernel, (items,), (group,), arguments)

    def check(walk: tuple[int, int], rounds: int, step: int = 0) -> None:
        bench.enqueue(launch(walk, rounds, step))
        first, reads = ids % SIDE * walk[0] + ids // SIDE * walk[1] + 1, READS * rounds
        expect(bench.read(out), first * reads + step * sum(range(reads)), "the tile kernel")

    walks = [(1, SIDE), *((SIDE + padding, 1) for padding in PADDINGS)]
    check(walks[0], 2, step=1)
    seconds = stopwatch.long_enough(0.002)
    rounds = stopwatch.size(lambda n: launch(walks[1], n), 4, MAX_LOOP // 2, seconds)
    for walk in walks:
        check(walk, rounds)
    row, *columns = stopwatch.compare({walk: launch(walk, rounds) for walk in walks}, 9).values()
    found = session.entry.finding("local_memory.banks")
    banks = "present" if found.value else "absent" if found.known else "unknown"
    return Samples(row=row, columns=columns, banks=banks, on_cpu=bench.on_cpu)
