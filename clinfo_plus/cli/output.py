"""Lines for stdout and stderr. Whatever a driver or a file put in them stays text."""

import contextlib
import json
import os
import sys
from collections.abc import Iterable

from clinfo_plus.formats.text import printable


def say(line: str = "") -> None:
    print(printable(line))


def say_labelled(lines: Iterable[tuple[str, str]], indent: str = "") -> None:
    """Texts beside their labels. On a terminal they wrap; in a pipe each stays on one line."""
    import textwrap

    pairs = list(lines)
    room = max(len(label) for label, _ in pairs) + 2
    for label, text in pairs:
        start = indent + label.ljust(room)
        wrapped = textwrap.wrap(
            printable(text), max(width() - len(start), 20), break_on_hyphens=False
        )
        print(start + f"\n{' ' * len(start)}".join(wrapped))


def width() -> int:
    import shutil

    return shutil.get_terminal_size().columns if sys.stdout.isatty() else 10_000


def say_json(data: object) -> None:
    print(json.dumps(data, indent=2, default=dict))


def complain(message: str) -> None:
    """A log that is full or has no reader stops no work, and changes no exit code."""
    with contextlib.suppress(OSError):
        print(f"clinfo-plus: {printable(message)}", file=sys.stderr, flush=True)


def drop_unwritable() -> None:
    """At exit, Python tries again what could not be written, and turns a failure into code 120."""
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
