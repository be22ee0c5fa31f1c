"""Tables, drawn by rich."""

import shutil
import sys
from collections.abc import Iterable, Sequence

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from clinfo_plus.formats.evidence import worded
from clinfo_plus.formats.text import printable
from clinfo_plus.profile.model import Entry

_COLOURS = {
    **dict.fromkeys(("valid", "passed"), "green"),
    **dict.fromkeys(("invalid", "unusable", "failed"), "bold red"),
    **dict.fromkeys(("skipped", "stale", "inconclusive", "unknown"), "yellow"),
}


def draw(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for heading in headings:
        table.add_column(heading, overflow="fold")
    for row in rows:
        # As Text, a device's name is never read as markup.
        table.add_row(*(Text(printable(cell), _COLOURS.get(cell, "")) for cell in row))
    # In a pipe each row stays on one line, for grep.
    console = Console(width=shutil.get_terminal_size().columns if sys.stdout.isatty() else 10_000)
    with console.capture() as drawn:
        console.print(table)
    lines = [line.rstrip() for line in drawn.get().splitlines()]
    print(*lines, sep="\n")


def bars(headings: Sequence[str], points: Sequence[tuple[str, float]]) -> None:
    room = min(shutil.get_terminal_size().columns, 100) - max(len(label) for label, _ in points)
    room = max(10, min(50, room - len("".join(headings)) - 8))
    top = max(value for _, value in points) or 1
    block = "█" if sys.stdout.encoding.lower().startswith("utf") else "#"
    rows = ((label, f"{value:.4g}", block * round(room * value / top)) for label, value in points)
    draw((*headings, ""), rows)


def _cell(entry: Entry, key: str) -> str:
    return worded(key, entry.finding(key))


def state(entry: Entry) -> str:
    return "stale" if entry.probe.stale else entry.status


def summarise(devices: Iterable[Entry]) -> None:
    draw(
        ("Device", "Status", "SIMD", "Banks", "Doubles", "Partial", "Group"),
        map(_headline, devices),
    )


def _headline(entry: Entry) -> list[str]:
    if state(entry) != "valid":
        return [entry.id, state(entry)]
    banks = _cell(entry, "local_memory.banks")
    if entry.value("local_memory.bank_bytes"):
        banks += f" × {entry.value('local_memory.bank_bytes')} B"
    rest = (
        _cell(entry, key) for key in ("fp64.extension", "launch.partial", "launch.max_group_size")
    )
    return [entry.id, "valid", _cell(entry, "simd.group_size"), banks, *rest]
