"""The elements of a tile's column lie a row apart, and with rows of 32 they all share a bank.

We time reading a row, then a column with each padding.
"""

import functools
from pathlib import Path

import numpy as np

from clinfo_plus.device import faults
from clinfo_plus.device.bench import MAX_LOOP, Bench, Launch, Program, expect
from clinfo_plus.device.session import Session
from clinfo_plus.probes.padding import ELEMENT_BYTES, PADDINGS
from clinfo_plus.probes.padding.inference import Samples

SOURCE = Path(__file__).with_name("padding.cl")
SIDE, GROUP, READS = 32, 256, 16


# How far a work-item's element is from its neighbour's in the row, and in the column.
Walk = tuple[int, int]
ROW = 1, SIDE


class Tile:
    def __init__(self, bench: Bench, element: str) -> None:
        self._bench, self._kernel = bench, bench.kernel(SOURCE, f"read_{element}")
        self.group = bench.group_for(self._kernel, GROUP)
        self._elements = SIDE * (SIDE + PADDINGS[-1])
        self._bytes = self._elements * ELEMENT_BYTES[element]
        if self.group < SIDE or not bench.fits(self._kernel, (self.group,), self._bytes):
            raise faults.ProbeError(f"the device has no room for a {SIDE}×{SIDE} tile of {element}")
        self._output = functools.cache(bench.output)
        # The control: with a moving address, the sum shows that every load was made.
        self.check(ROW, self.group, 2, step=1)

    def launch(self, walk: Walk, items: int, rounds: int, step: int = 0) -> Launch:
        tile = self._bench.local(self._bytes), self._elements, SIDE
        return Launch(
            self._kernel, (items,), (self.group,), (self._output(items), *tile, *walk, step, rounds)
        )

    def check(self, walk: Walk, items: int, rounds: int, step: int = 0) -> None:
        self._bench.enqueue(self.launch(walk, items, rounds, step))
        ids, reads = np.arange(items) % self.group, READS * rounds
        first = ids % SIDE * walk[0] + ids // SIDE * walk[1] + 1
        wanted = first * reads + step * sum(range(reads))
        expect(self._bench.read(self._output(items)), wanted, "the tile kernel")


def programs(session: Session, element: str) -> list[Program]:
    return [(SOURCE, "")]


def measure(session: Session, element: str) -> Samples:
    if element == "double":
        session.doubles()
    bench, stopwatch, tile = session.bench, session.stopwatch, Tile(session.bench, element)
    items = bench.limits.compute_units * tile.group * (1 if bench.on_cpu else 4)
    walks = [ROW, *((SIDE + padding, 1) for padding in PADDINGS)]
    slowest = functools.partial(tile.launch, walks[1], items)
    rounds = stopwatch.size(slowest, 4, MAX_LOOP // 2, stopwatch.long_enough(0.002))
    for walk in walks:
        tile.check(walk, items, rounds)
    launches = {walk: tile.launch(walk, items, rounds) for walk in walks}
    row, *columns = stopwatch.compare(launches, 9).values()
    found = session.entry.finding("local_memory.banks")
    banks = "present" if found.value else "absent" if found.known else "unknown"
    return Samples(row=row, columns=columns, banks=banks, on_cpu=bench.on_cpu)
