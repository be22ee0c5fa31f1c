"""Lines for stdout and stderr. Whatever a driver or a file put in them stays text."""

import json
import sys

from clinfo_plus.formats.text import printable


def say(line: str = "") -> None:
    print(printable(line))


def say_json(data: object) -> None:
    print(json.dumps(data, indent=2, default=dict))


def complain(message: str) -> None:
    print(f"clinfo-plus: {printable(message)}", file=sys.stderr, flush=True)
