"""A transpose at the speed of a copy.

Elements move as whole numbers of their size, which no device will alter on the way.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pyopencl as cl

from clinfo_plus.device import faults
from clinfo_plus.device.bench import Bench, Launch, power_of_two_below, round_up
from clinfo_plus.device.selftest.guarded import Guarded
from clinfo_plus.device.selftest.verdict import verdict
from clinfo_plus.device.session import Session
from clinfo_plus.device.tuning.arena import arena_of
from clinfo_plus.device.tuning.race import Job, race, suits_groups, suits_streams
from clinfo_plus.profile.model import Check
from clinfo_plus.profile.protocol import Outcome

TOPICS = {"float": "transpose", "double": "transpose.double"}
BYTES = {"float": 4, "double": 8}
LINE_BYTES = 64


class Transpose(NamedTuple):
    kernel: str  # tiled or shuffled
    tile_rows: int
    tile_columns: int
    group_size: int
    vector: int
    padding: int

    def launch(
        self, bench: Bench, element: str, rows: int, columns: int, *buffers: cl.Buffer | int
    ) -> Launch:
        """`buffers` is the input and the output, each with the element at which it starts."""
        word = "uint" if element == "float" else "ulong"
        options = f"-DT={word} -DV={word}{self.vector if self.vector > 1 else ''}"
        options += f" -DWIDTH={self.vector}"
        down = round_up(rows, self.tile_rows) // self.tile_rows
        across = round_up(columns, self.tile_columns) // self.tile_columns
        if self.kernel == "shuffled":
            if self.vector * BYTES[element] != LINE_BYTES or any(
                side % self.vector for side in (self.tile_rows, self.tile_columns)
            ):
                raise faults.StepError("a vector must be a cache line, and a tile whole vectors")
            kernel = bench.kernel("tuning/shuffled.cl", "transpose", f"{options} -DSTREAMING")
            sizes = rows, columns, self.tile_rows, self.tile_columns
            return Launch(kernel, (down,), (1,), (*buffers, *sizes, 0))
        options += f" -DTILE={self.tile_rows} -DGROUP={self.group_size} -DPADDING={self.padding}"
        kernel, group = bench.kernel("tuning/tiled.cl", "transpose", options), (self.group_size, 1)
        room = self.tile_rows * (self.tile_rows + self.padding) * BYTES[element]
        if not bench.fits(kernel, group, room):
            raise faults.StepError("the tile or the group is too large for the device")
        return Launch(kernel, (down * self.group_size, across), group, (*buffers, rows, columns))


def keys(element: str) -> list[str]:
    return [f"{TOPICS[element]}.{name}" for name in ("gbps", *Transpose._fields)]


def _entrants(session: Session, element: str) -> Iterator[Transpose]:
    bench, size = session.bench, BYTES[element]
    if suits_streams(session):
        width = LINE_BYTES // size
        for height, length in ((2, 8), (2, 4), (1, 8), (4, 8)):
            yield Transpose("shuffled", height * width, length * width, 1, width, 0)
    if suits_groups(session):
        padding = session.value(f"local_memory.padding.{element}")
        padding = 1 if padding is None else padding
        group = power_of_two_below(min(bench.group_cap, 256))
        fitting = [
            Transpose("tiled", tile, tile, items, vector, padding)
            for tile, vector in ((64, 16 // size), (32, 8 // size), (32, 16 // size), (8, 1))
            if tile * (tile + padding) * size <= bench.limits.local_bytes
            and (items := min(group, tile * tile // vector)) >= tile // vector
        ]
        yield from fitting[: 1 if bench.on_cpu else 3]


def run(element: str, session: Session) -> Outcome:
    if element == "double":
        # If the self-test's double transpose failed or crashed, this one is no safer.
        session.doubles()
    bench, arena, size = session.bench, arena_of(session.bench), BYTES[element]

    def job(settings: Transpose, words: int) -> Job:
        # An odd multiple of 64. Rows of a power of two would all meet in the same cache sets.
        side = (max(math.isqrt(words * 4 // size) // 64 - 1, 0) | 1) * 64
        launch = settings.launch(bench, element, side, side, arena.source, 0, arena.target, 0)
        return Job(
            launch, 2 * side * side * size, lambda: arena.expect_moved(launch, side, side, size)
        )

    winner = race(session, list(_entrants(session, element)), job)
    return winner.outcome(keys(element), list(checks(bench, element, winner.settings)))


def checks(bench: Bench, element: str, settings: Transpose) -> Iterator[Check]:
    dtype = np.dtype(f"u{BYTES[element]}")
    for rows, columns in ((128, 192), (80, 144), (67, 37), (1, 131)):
        matrix = bench.random.integers(0, np.iinfo(dtype).max, (rows, columns), dtype)
        source, target = Guarded(bench, matrix), Guarded(bench, ~matrix)
        bench.enqueue(
            settings.launch(bench, element, rows, columns, *source.arguments, *target.arguments)
        )
        flaw = target.flaw(np.ascontiguousarray(matrix.T)) or source.flaw(matrix)
        yield verdict(f"tuned {element} transpose, {rows}×{columns}", flaw)
