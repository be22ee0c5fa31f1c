"""A device's values under the names that shells, builds and kernels know them by."""

import re
from collections.abc import Callable, Iterator
from typing import Any, Literal

from clinfo_plus.profile import catalog, query
from clinfo_plus.profile.kinds import FAULTS, Field, spell, variable
from clinfo_plus.profile.model import Entry

Extent = Literal["full", "stable", "minimal"]

_NAMING = ("id", "name", "vendor", "type", "platform", "driver_version", "pci_address", "uuid")
_KEYS = [
    key
    for key in catalog.KEYS
    if key in _NAMING or ("." in key and not key.startswith(("selftest.", "health.")))
]
_FAULTS = [variable(name) for name, field in catalog.VALUES.items() if field.kind is FAULTS]
_LANGUAGE = "primitives.options"
# The minimal set, which include/clinfo_plus.h has too. A dot at the end stands for a whole topic.
_MINIMAL = (
    "simd.group_size",
    "local_memory.banks",
    "local_memory.bank_bytes",
    "local_memory.padding.",
    "fp64.",
    "atomics.int64",
    "primitives.",
)


def extent_of(*, stable: bool, minimal: bool) -> Extent:
    return "minimal" if minimal else "stable" if stable else "full"


def covers(extent: Extent, field: Field) -> bool:
    if extent == "minimal":
        topics = tuple(name for name in _MINIMAL if name.endswith("."))
        return field.stable and (field.key in _MINIMAL or field.key.startswith(topics))
    return field.stable or extent == "full"


def named_values(entry: Entry, extent: Extent) -> Iterator[tuple[str, Any]]:
    """Each name with its value or None. A list of records becomes a list for each part."""
    for key in _KEYS:
        value, field = query.lookup(entry, key), catalog.KEYS[key]
        if not covers(extent, field):
            continue
        for name in field.kind.columns:
            yield variable(f"{key}.{name}"), [item[name] for item in value or ()] or None
        if not field.kind.columns:
            yield (
                variable(key),
                None if query.is_empty(value, key) else spell(value) if value == [] else value,
            )


def macros(
    entry: Entry, extent: Extent, quote: Callable[[bytes], str]
) -> Iterator[tuple[str, str]]:
    choices = {variable(key) for key in _KEYS if catalog.KEYS[key].kind.choices}
    for name, value in named_values(entry, extent):
        items = value if isinstance(value, list) else [value]
        # The preprocessor cannot compare texts, so a choice has a flag. That is all a kernel needs.
        if isinstance(items[0], str) and (extent != "minimal" or name == variable(_LANGUAGE)):
            yield name, quote(spell(value).encode(errors="replace"))
        elif value is not None and not isinstance(items[0], str):
            yield name, ",".join(str(int(n) if isinstance(n, bool) else n) for n in items)
        flagged = name in choices or (name in _FAULTS and isinstance(value, list))
        for word in items if flagged else ():
            if word and re.fullmatch(r"[\w.=-]+", word, re.ASCII):
                yield name + re.sub(r"[\W_]+", "_", f"_{word.upper()}"), "1"


def option_list(entry: Entry, extent: Extent) -> list[str]:
    """Drivers disagree on quotes and backslashes in options, so a text is an array of its bytes."""

    def array(text: bytes) -> str:
        signed = (byte - 256 if byte > 127 else byte for byte in text + b"\0")
        return "{" + ",".join(map(str, signed)) + "}"

    # A kernel has a macro of its own for each extension and feature.
    known = variable("reported.extensions"), variable("reported.features")
    options = [f"-D{n}={value}" for n, value in macros(entry, extent, array) if n not in known]
    language = str(entry.value(_LANGUAGE))
    sets_language = extent == "stable" and re.fullmatch(r"-cl-std=CL\d\.\d", language)
    return [*options, *([language] if sets_language else [])]
