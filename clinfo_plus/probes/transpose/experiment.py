"""A transpose at the speed of a copy: the shipped clp_transpose.cl, launched as its manual says."""

import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyopencl as cl

from clinfo_plus.device import faults, verification
from clinfo_plus.device.autotune import Workload, autotune, suits_groups, suits_streams
from clinfo_plus.device.bench import Bench, Launch, power_of_two_below
from clinfo_plus.device.selftest.checks import verdict
from clinfo_plus.device.selftest.guarded import Guarded
from clinfo_plus.device.session import Session
from clinfo_plus.probes.transpose import fields
from clinfo_plus.profile.kinds import variable
from clinfo_plus.profile.model import Check
from clinfo_plus.profile.timings import Tuning

SOURCE = Path(__file__).parents[2] / "include/clp_transpose.cl"
ELEMENTS_PER_GROUP = 4096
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
        self, bench: Bench, element: str, rows: int, columns: int, *buffers: cl.Buffer
    ) -> Launch:
        """With the macros that the profile's options would define."""
        kernel_key, *keys = (field.key for field in [*fields(element)][1:])
        macros = [f"{variable(kernel_key)}_{self.kernel.upper()}"]
        macros += [f"{variable(key)}={value}" for key, value in zip(keys, self[1:], strict=True)]
        macros += ["CLP_DOUBLE"] if element == "double" else []
        name = "clp_transpose_double" if element == "double" else "clp_transpose"
        room = self.tile_rows * (self.tile_rows + self.padding) * BYTES[element]
        if self.kernel != "tiled":
            if self[3:] != (1, LINE_BYTES // BYTES[element], 0) or self.kernel != "shuffled":
                raise faults.ProbeError("there is no such kernel")
            room = 0
        kernel = bench.kernel(SOURCE, name, " ".join(f"-D{macro}" for macro in macros))
        if not bench.fits(kernel, (self.group_size,), room):
            raise faults.ProbeError("the tile or the group is too large for the device")
        items = math.ceil(rows * columns / ELEMENTS_PER_GROUP) * self.group_size
        return Launch(kernel, (items,), (self.group_size,), (*buffers, rows, columns))


def _candidates(session: Session, element: str) -> Iterator[Transpose]:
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


def measure(session: Session, element: str) -> Tuning:
    if element == "double":
        # If the self-test's double transpose failed or crashed, this one is no safer.
        session.doubles()
    bench, arrays, size = session.bench, session.arrays, BYTES[element]

    def workload(settings: Transpose, words: int) -> Workload:
        # An odd multiple of 64. Rows of a power of two would all meet in the same cache sets.
        side = (max(math.isqrt(words * 4 // size) // 64 - 1, 0) | 1) * 64
        launch = settings.launch(bench, element, side, side, arrays.source, arrays.target)
        return Workload(
            launch, 2 * side * side * size, lambda: arrays.expect_moved(launch, side, side, size)
        )

    candidates = list(_candidates(session, element))
    return autotune(session, candidates, workload, lambda best: checks(bench, element, best))


def verify(session: Session, element: str) -> list[Check]:
    def run(settings: list[Any]) -> Iterator[Check]:
        return checks(session.bench, element, Transpose(*settings))

    return verification.tuned_kernel(session, [field.key for field in fields(element)], run)


def checks(bench: Bench, element: str, settings: Transpose) -> Iterator[Check]:
    dtype = np.dtype(f"u{BYTES[element]}")
    for rows, columns in ((128, 192), (80, 144), (67, 37), (1, 131)):
        matrix = bench.random.integers(0, np.iinfo(dtype).max, (rows, columns), dtype)
        source, target = (Guarded(bench, data, sub_buffer=True) for data in (matrix, ~matrix))
        bench.enqueue(
            settings.launch(bench, element, rows, columns, source.arguments[0], target.arguments[0])
        )
        flaw = target.flaw(np.ascontiguousarray(matrix.T)) or source.flaw(matrix)
        yield verdict(f"tuned {element} transpose, {rows}×{columns}", flaw)
