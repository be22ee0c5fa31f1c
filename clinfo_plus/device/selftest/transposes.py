"""Transposes through a padded local tile."""

from collections.abc import Iterator
from typing import NamedTuple

import pyopencl as cl

from clinfo_plus.device import faults
from clinfo_plus.device.bench import Bench, round_up
from clinfo_plus.device.selftest.checks import verdict
from clinfo_plus.device.selftest.elements import Element
from clinfo_plus.device.selftest.guarded import Guarded
from clinfo_plus.profile.model import Check, Entry


class Case(NamedTuple):
    rows: int
    columns: int
    slack: int = 0  # unused elements at the end of each row
    form: str = ""


CASES = (
    Case(64, 64),
    Case(24, 96),
    Case(67, 37),
    Case(1, 131),
    Case(131, 1),
    Case(33, 45, 7, "with wide rows"),
    Case(40, 35, 0, "in sub-buffers"),
    Case(64, 64, 0, "in place"),
    Case(37, 37, 3, "in place"),
)

# Doubles with the first of these, and so a 32×33 tile, broke on the Radeon HD 5870.
GROUPS = ((32, 8), (16, 4))
SMALL_GROUPS = ((16, 2), (8, 4), (8, 1), (4, 1), (2, 1), (1, 1))


def checks(bench: Bench, entry: Entry, element: Element) -> Iterator[Check]:
    size = element.dtype.itemsize
    padding = max(1, min(entry.value("local_memory.bank_bytes") or 0, 64) // size)
    width = entry.value("simd.group_size") or 0
    wanted = dict.fromkeys([*GROUPS, *([(width, 4)] if width >= 32 else [])])
    for name, tiles in (("transpose", 1), ("transpose_in_place", 2)):
        kernel = element.kernel(bench, name)
        room = {g: tiles * g[0] * (g[0] + padding) * size for g in (*wanted, *SMALL_GROUPS)}
        fitting = [group for group in room if bench.fits(kernel, group, room[group])]
        for group in [group for group in fitting if group in wanted] or fitting[:1]:
            tile = bench.local(room[group]), group[0] + padding
            for case in (case for case in CASES if (case.form == "in place") == (tiles == 2)):
                yield _check(bench, kernel, element, case, group, tile)


def _check(
    bench: Bench,
    kernel: cl.Kernel,
    element: Element,
    case: Case,
    group: tuple[int, int],
    tile: tuple[cl.LocalMemory, int],
) -> Check:
    rows, columns, slack, form = case
    side, height = group
    title = f"{element.name} transpose, {rows}×{columns} {form}".strip()
    title += f", group {side}×{height}, tile {side}×{tile[1]}"
    items = round_up(columns, side), round_up(rows, side) // side * height
    matrix = element.any_bits(bench, (rows, columns + slack))
    wanted = (
        matrix.copy() if form == "in place" else element.any_bits(bench, (columns, rows + slack))
    )
    try:
        source, target = (
            Guarded(bench, data, sub_buffer=form == "in sub-buffers") for data in (matrix, wanted)
        )
    except cl.Error as error:
        if faults.is_transient(error) or form != "in sub-buffers":
            raise
        return Check(title, "inconclusive", f"the driver has none: {faults.describe(error)}")
    wanted[:, :rows] = matrix[:, :columns].T
    if form == "in place":
        bench.run(kernel, items, group, *target.arguments, columns + slack, rows, *tile)
    else:
        sizes = columns + slack, rows + slack, rows, columns
        bench.run(kernel, items, group, *source.arguments, *target.arguments, *sizes, *tile)
    return verdict(title, target.flaw(wanted) or source.flaw(matrix))
