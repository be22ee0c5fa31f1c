"""Values as plain text."""

from typing import Any


def printable(text: str) -> str:
    """`text` on one line, with anything that a terminal would act on spelled out."""
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def spell(value: Any) -> str:
    """A value as scripts get it. A list's items are parted by spaces, a record's by colons."""
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, list):
        return " ".join(map(spell, value))
    if isinstance(value, dict):
        return ":".join(spell(value[name]) for name in sorted(value))
    return str(value)


def size_of(count: int) -> str:
    return f"{count / 2**20:.4g} MiB" if count >= 2**20 else f"{count / 2**10:.4g} KiB"
