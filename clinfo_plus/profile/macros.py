"""A device's values under the names that shells, builds and kernels know them by."""

import re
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


def named_values(entry: Entry, stable: bool) -> Iterator[tuple[str, Any]]:
    """Each name with its value or None. A list of records becomes a list for each part."""
    for key in _KEYS:
        value, field = query.lookup(query.trusted(entry), key), catalog.KEYS[key]
        if stable and not field.stable:
            continue
        for name in field.kind.columns:
            yield variable(f"{key}.{name}"), [item[name] for item in value or ()] or None
        if not field.kind.columns:
            yield variable(key), None if value in ("", []) else value


def macros(entry: Entry, stable: bool, quote: Callable[[bytes], str]) -> Iterator[tuple[str, str]]:
    choices = {variable(key) for key in _KEYS if catalog.KEYS[key].kind.choices}
    for name, value in named_values(entry, stable):
        items = value if isinstance(value, list) else [value]
        if isinstance(items[0], str):
            yield name, quote(spell(value).encode(errors="replace"))
        elif value is not None:
            yield name, ",".join(str(int(n) if isinstance(n, bool) else n) for n in items)
        # The preprocessor cannot compare texts.
        if value and name in choices and re.fullmatch(r"\w+", value, re.ASCII):
            yield f"{name}_{value.upper()}", "1"


def option_list(entry: Entry, stable: bool) -> list[str]:
    """Drivers disagree on quotes and backslashes in options, so a text is an array of its bytes."""

    def array(text: bytes) -> str:
        signed = (byte - 256 if byte > 127 else byte for byte in text + b"\0")
        return "{" + ",".join(map(str, signed)) + "}"

    # A kernel has a macro of its own for each extension and feature.
    known = variable("reported.extensions"), variable("reported.features")
    options = [f"-D{n}={value}" for n, value in macros(entry, stable, array) if n not in known]
    language = str(entry.value("primitives.options"))
    return [
        *options,
        *([language] if stable and re.fullmatch(r"-cl-std=CL\d\.\d", language) else []),
    ]
