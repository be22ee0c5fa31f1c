"""Times, sizes and percentages, as people type them in options and in the configuration.

Each parser raises ValueError, with a description of what it takes.
"""

import re

_QUANTITY = re.compile(r"([0-9]{1,15}\.?[0-9]*|\.[0-9]+) *([a-z%]*)")
_TIME_UNITS = {
    1: ("", "s", "sec", "secs", "second", "seconds"),
    60: ("m", "min", "mins", "minute", "minutes"),
    3600: ("h", "hour", "hours"),
    24 * 3600: ("d", "day", "days"),
    7 * 24 * 3600: ("w", "week", "weeks"),
}
_SECONDS = {name: factor for factor, names in _TIME_UNITS.items() for name in names}
_BYTES = {
    f"{prefix}{ending}": base**power
    for power, prefix in enumerate("kmgt", 1)
    for ending, base in (("", 1024), ("i", 1024), ("ib", 1024), ("b", 1000))
}


def _split(text: str) -> tuple[float, str]:
    match = _QUANTITY.fullmatch(text.strip().lower())
    return (float(match[1]), match[2]) if match else (0, "")


def seconds(text: str) -> float:
    number, unit = _split(text)
    if not 0 < (found := number * _SECONDS.get(unit, 0)) <= _SECONDS["week"]:
        raise ValueError("a time above 0 and up to a week, such as 90, 30s, 2m or 1d")
    return found


def size(text: str) -> int:
    """In bytes. 1G is 1 GiB, and 1GB is 10^9 bytes."""
    number, unit = _split(text)
    if (found := number * {"": 1, "b": 1, **_BYTES}.get(unit, 0)) < 1 << 20:
        raise ValueError("a size of at least 1M, with its unit, such as 512M or 8G")
    return int(found)


def share(text: str) -> float:
    """A percentage as a share of 1. A bare 0.1 could mean 10% or 0.1%, so it is refused."""
    number, unit = _split(text)
    if not ((unit == "%" and 0 < number < 100) or (unit == "" and 1 <= number < 100)):
        raise ValueError("a percentage above 0 and below 100, with its sign, such as 10%")
    return number / 100
