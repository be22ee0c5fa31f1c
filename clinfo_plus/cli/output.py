"""Lines for stdout and stderr. Whatever a driver or a file put in them stays text."""

import contextlib
import json
import os
import sys

from clinfo_plus.formats.text import printable


def say(line: str = "") -> None:
    print(printable(line))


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
