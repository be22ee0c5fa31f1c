"""How much of a card's memory a burn should test, and whether it did."""

from typing import NamedTuple

from clinfo_plus.host import trouble
from clinfo_plus.profile.kinds import size_of
from clinfo_plus.profile.model import Entry
from clinfo_plus.profile.readings import Readings

DEVICE_SHARE = 0.91  # of its free memory, which leaves 90% with the driver's own needs counted
HOST_SHARE = 0.25  # of the host's spare memory, for all the devices that share it
LEAST_SHARE = 0.95  # of what it set out to test
LEAST_FREE_SHARE = 0.5  # of a card's own memory; with less free, most of it would go untested
# Across the link, a card reaches a small part of its own memory's rate. Smaller tests are too short
# to time, and a driver may serve them from memory that it already holds.
LEAST_RATE_SHARE, LEAST_JUDGED_BYTES = 1 / 3, 256 << 20


def is_the_hosts(entry: Entry, readings: Readings) -> bool:
    """Mesa says that no AMD GPU shares the host's memory, so the kernel is asked too."""
    claimed = entry.type == "cpu" or entry.reported.get("unified_memory", True)
    return bool(claimed or readings.shares_host_memory)


class Goal(NamedTuple):
    free: int
    wanted: int
    crowded: str | None  # why that is too little, since others hold the rest


def goal(entry: Entry, readings: Readings, most: int | None = None, devices: int = 1) -> Goal:
    """Without a sensor, all the memory is taken to be free."""
    total = entry.reported.get("global_bytes", 0)
    free = min(total, total if readings.free_bytes is None else readings.free_bytes)
    limits, crowded = [DEVICE_SHARE * free, most or free], None
    if is_the_hosts(entry, readings):
        limits.append(HOST_SHARE * trouble.spare_memory() / devices)
    elif free < LEAST_FREE_SHARE * total and (most is None or most > DEVICE_SHARE * free):
        crowded = f"other programs hold all but {size_of(free)} of its {size_of(total)}"
    return Goal(free, int(min(limits)), crowded)


def shortfall(wanted: int, size: int) -> str | None:
    """Buffers are whole MiB."""
    if not wanted:
        return "the size of its memory is not known until it has been probed"
    if size + (1 << 20) > LEAST_SHARE * wanted:
        return None
    return f"it got only {size_of(size)} of the {size_of(wanted)} that it set out to test"


def misplaced(size: int, before: Readings, after: Readings, host_loss: int) -> str | None:
    """Why the buffers cannot be on a card that has its own memory. Some drivers move them silently.

    `host_loss` is how far the host's spare memory fell meanwhile. Any more than `size` went to
    other work.
    """
    if before.free_bytes is not None and after.free_bytes is not None:
        taken = max(before.free_bytes - after.free_bytes, 0)
        if taken + LEAST_JUDGED_BYTES / 2 < LEAST_SHARE * size:
            return f"only {size_of(taken)} of its {size_of(size)} of buffers are on the card"
    elif min(host_loss, size) > max(size / 2, LEAST_JUDGED_BYTES / 4):
        return "its buffers are in the host's memory, and not on the card"
    return None


def too_slow(size: int, rate: float | None, copy_rate: float | None) -> str | None:
    if rate and copy_rate and size >= LEAST_JUDGED_BYTES and rate < LEAST_RATE_SHARE * copy_rate:
        rates = f"its buffers ran at {rate:g} GB/s, and its memory runs at {copy_rate:g}"
        return f"{rates}, so they may not have stayed on the card"
    return None
