"""One device's values for shells and build systems. What is unknown is left undefined."""

import re
import shlex
from collections.abc import Callable, Iterator
from typing import Any

from clinfo_plus.profile import catalog, query
from clinfo_plus.profile.kinds import spell, variable
from clinfo_plus.profile.model import Entry

_NAMING = ("id", "name", "vendor", "type", "platform", "driver_version", "pci_address", "uuid")
_KEYS = [
    key
    for key in catalog.KEYS
    if key in _NAMING or ("." in key and not key.startswith(("selftest.", "health.")))
]


def _values(entry: Entry, stable: bool) -> Iterator[tuple[str, Any]]:
    """Each name with its value or None. A list of records becomes a list for each part."""
    for key in _KEYS:
        value, field = query.lookup(query.trusted(entry), key), catalog.KEYS[key]
        if stable and not field.stable:
            continue
        for name in field.kind.columns:
            yield variable(f"{key}.{name}"), [item[name] for item in value or ()] or None
        if not field.kind.columns:
            yield variable(key), None if value in ("", []) else value


def _assignments(entry: Entry, stable: bool, assign: Callable[[str, Any], str], unset: str) -> str:
    # Unset, because the same names may be left from another device or inherited from a shell.
    lines = (
        unset.format(n) if value is None else assign(n, value)
        for n, value in _values(entry, stable)
    )
    return "\n".join(lines).replace("\0", "\ufffd") + "\n"


def sh(entry: Entry, stable: bool) -> str:
    return _assignments(
        entry, stable, lambda n, v: f"export {n}={shlex.quote(spell(v))}", "unset {}"
    )


def make(entry: Entry, stable: bool) -> str:
    def assign(name: str, value: Any) -> str:
        # An empty expansion, $(), keeps a backslash or a space from meaning anything to make.
        escapes = {"$": "$$", "#": r"\#", "\\": "\\$()", "\n": "$(clinfo_plus_newline)"}
        text = spell(value).translate(str.maketrans(escapes))
        return f"{name} := " + re.sub(r"^(?=\s)|(?<=\s)$", "$()", text)

    return "define clinfo_plus_newline\n\n\nendef\n" + _assignments(
        entry, stable, assign, "undefine {}"
    )


def cmake(entry: Entry, stable: bool) -> str:
    def assign(name: str, value: Any) -> str:
        text = ";".join(map(spell, value)) if isinstance(value, list) else spell(value)
        text = re.sub(r'[\\"$@]', r"\\\g<0>", text).replace("\n", r"\n").replace("\r", r"\r")
        return f'set({name} "{text}")'

    return _assignments(entry, stable, assign, "unset({})")


def _macros(entry: Entry, stable: bool, quote: Callable[[bytes], str]) -> Iterator[tuple[str, str]]:
    choices = {variable(key) for key in _KEYS if catalog.KEYS[key].kind.choices}
    for name, value in _values(entry, stable):
        items = value if isinstance(value, list) else [value]
        if isinstance(items[0], str):
            yield name, quote(spell(value).encode(errors="replace"))
        elif value is not None:
            yield name, ",".join(str(int(n) if isinstance(n, bool) else n) for n in items)
        # The preprocessor cannot compare texts.
        if value and name in choices and re.fullmatch(r"\w+", value, re.ASCII):
            yield f"{name}_{value.upper()}", "1"


def header(entry: Entry, stable: bool) -> str:
    def literal(text: bytes) -> str:
        escaped = re.sub(rb"[^\w .,:()+-]", lambda odd: b"\\%03o" % ord(odd[0]), text)
        return f'"{escaped.decode()}"'

    lines = [f"#define {name} {value}" for name, value in _macros(entry, stable, literal)]
    return "\n".join(["#ifndef CLINFO_PLUS_H", "#define CLINFO_PLUS_H", *lines, "#endif\n"])


def option_list(entry: Entry, stable: bool) -> list[str]:
    """Drivers disagree on quotes and backslashes in options, so a text is an array of its bytes."""

    def array(text: bytes) -> str:
        signed = (byte - 256 if byte > 127 else byte for byte in text + b"\0")
        return "{" + ",".join(map(str, signed)) + "}"

    # A kernel has a macro of its own for each extension and feature.
    known = variable("reported.extensions"), variable("reported.features")
    macros = [f"-D{n}={value}" for n, value in _macros(entry, stable, array) if n not in known]
    language = str(entry.value("primitives.options"))
    return [
        *macros,
        *([language] if stable and re.fullmatch(r"-cl-std=CL\d\.\d", language) else []),
    ]


def options(entry: Entry, stable: bool) -> str:
    return " ".join(option_list(entry, stable)) + "\n"
