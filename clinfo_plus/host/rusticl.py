"""RUSTICL_ENABLE, which names Gallium drivers and may give each a list of indexes."""

from collections.abc import Mapping, Sequence

from clinfo_plus.profile.model import Entry

VARIABLE = "RUSTICL_ENABLE"
_ALIASES = {"lp": "llvmpipe", "swrast": "llvmpipe"}
_BY_VENDOR = {0x1002: "radeonsi", 0x8086: "iris", 0x10DE: "nouveau"}
_BY_NAME = {"llvmpipe": "llvmpipe", "zink": "zink", "Mali": "panfrost", "Apple": "asahi"}


def enabled(environment: Mapping[str, str]) -> dict[str, list[int]]:
    """By driver, its indexes. An empty list means all of its devices."""
    found: dict[str, list[int]] = {}
    indexes: list[int] = []
    for item in filter(None, environment.get(VARIABLE, "").split(",")):
        name, _, index = ("", "", item) if item.isdecimal() else item.partition(":")
        if name:
            indexes = found[_ALIASES.get(name, name)] = []
        indexes += [int(index)] if index.isdecimal() and len(index) < 4 else []
    return found


def setting(drivers: Mapping[str, Sequence[int]]) -> str:
    return ",".join(
        f"{name}:{','.join(map(str, indexes))}" if indexes else name
        for name, indexes in drivers.items()
    )


def with_drivers(names: Sequence[str], environment: Mapping[str, str]) -> str:
    """The setting that adds every device of those drivers."""
    return setting(enabled(environment) | {name: [] for name in names})


def driver_of(entry: Entry) -> str | None:
    named = (driver for start, driver in _BY_NAME.items() if entry.name.startswith(start))
    return next(named, None) or _BY_VENDOR.get(entry.reported.get("vendor_id", 0))
