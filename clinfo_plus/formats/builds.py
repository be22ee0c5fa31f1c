"""One device's values for shells and build systems. What is unknown is left undefined."""

import re
import shlex
from collections.abc import Callable
from typing import Any

from clinfo_plus.profile.kinds import spell
from clinfo_plus.profile.macros import Extent, macros, named_values, option_list
from clinfo_plus.profile.model import Entry


def _assignments(
    entry: Entry, extent: Extent, assign: Callable[[str, Any], str], unset: str
) -> str:
    # Unset, because the same names may be left from another device or inherited from a shell.
    lines = (
        unset.format(n) if value is None else assign(n, value)
        for n, value in named_values(entry, extent)
    )
    return "\n".join(lines).replace("\0", "\ufffd") + "\n"


def sh(entry: Entry, extent: Extent) -> str:
    return _assignments(
        entry, extent, lambda n, v: f"export {n}={shlex.quote(spell(v))}", "unset {}"
    )


def make(entry: Entry, extent: Extent) -> str:
    def assign(name: str, value: Any) -> str:
        # An empty expansion, $(), keeps a backslash or a space from meaning anything to make.
        escapes = {"$": "$$", "#": r"\#", "\\": "\\$()", "\n": "$(clinfo_plus_newline)"}
        text = spell(value).translate(str.maketrans(escapes))
        return f"{name} := " + re.sub(r"^(?=\s)|(?<=\s)$", "$()", text)

    return "define clinfo_plus_newline\n\n\nendef\n" + _assignments(
        entry, extent, assign, "undefine {}"
    )


def cmake(entry: Entry, extent: Extent) -> str:
    def assign(name: str, value: Any) -> str:
        text = ";".join(map(spell, value)) if isinstance(value, list) else spell(value)
        text = re.sub(r'[\\"$@]', r"\\\g<0>", text).replace("\n", r"\n").replace("\r", r"\r")
        return f'set({name} "{text}")'

    return _assignments(entry, extent, assign, "unset({})")


def header(entry: Entry, extent: Extent) -> str:
    def literal(text: bytes) -> str:
        escaped = re.sub(rb"[^\w .,:()+-]", lambda odd: b"\\%03o" % ord(odd[0]), text)
        return f'"{escaped.decode()}"'

    lines = [f"#define {name} {value}" for name, value in macros(entry, extent, literal)]
    return "\n".join(["#ifndef CLINFO_PLUS_H", "#define CLINFO_PLUS_H", *lines, "#endif\n"])


def options(entry: Entry, extent: Extent) -> str:
    return " ".join(option_list(entry, extent)) + "\n"
