"""Choosing a group size, and padding a range to whole groups.

include/clinfo_plus.h has the same rule, and a test compares the two.
"""

import math
import operator
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from clinfo_plus.profile.model import Entry

Sizes = tuple[tuple[int, ...], tuple[int, ...]]

# Enough to fill any SIMD group several times, and few enough for kernels with many registers.
_GPU_GROUP = 256
# A CPU pays for each group that it starts: Intel's runtime loses a third with groups of 256.
_CPU_GROUP = 4096
_CPU_LANES = 16  # floats in the widest vector
_DEEPEST_GROUP = 64  # NVIDIA's limit for the third side, for a profile that gives none
# Padding may add one part in this many to each side. Three sides of a CPU's then add under 25%.
_GPU_SLACK, _CPU_SLACK = 8, 16
_USUAL_ROOM = 32768  # the least local memory of OpenCL's full profile, for a driver that gives none
# Of local memory. Drivers keep a little, and Intel's rounds the arguments up to this.
_RESERVED_BYTES = 1024


class Limits(NamedTuple):
    cpu: bool
    group: int
    sides: Sequence[int]
    width: int
    shape: Sequence[int]  # the best, if it was measured
    units: int
    room: int  # in local memory, for the arguments
    required: Sequence[int] = ()  # by the kernel


def limits_of(entry: Entry) -> Limits:
    group, sides = entry.value("launch.max_group_size") or 1, entry.reported.get("max_group_sides")
    room = entry.value("local_memory.bytes")
    return Limits(
        cpu=entry.type == "cpu",
        group=group,
        sides=sides if sides and len(sides) >= 3 else (group, group, _DEEPEST_GROUP),
        width=entry.value("simd.group_size") or 1,
        shape=entry.value("launch.best_shape") or (),
        units=entry.reported.get("compute_units") or 1,
        room=_USUAL_ROOM if room is None else room,
    )


def counts_of(items: Any) -> list[int]:
    """`items` is a count, or a sequence or numpy array of one to three."""
    if isinstance(items, bytes | bytearray | str):
        raise TypeError(f"items should be one to three counts, not {type(items).__name__}")
    many = isinstance(items, Iterable) and getattr(items, "ndim", 1) > 0
    if many and (getattr(items, "ndim", 1) > 1 or len(items) > 3):
        raise ValueError("items should be one to three counts. For data, give its shape")
    counts = [*map(operator.index, items if many else [items])]
    if min(counts, default=0) < 1:
        raise ValueError(f"items should be one to three counts above 0, not {items!r}")
    return counts


def leaving(limits: Limits, local_bytes: int) -> Limits:
    """For work-items that each take so much local memory. A power of two suits tree reductions."""
    if local_bytes < 0:
        raise ValueError(f"local_bytes should be 0 or more, not {local_bytes}")
    if not local_bytes:
        return limits
    if (least := math.prod(limits.required)) * local_bytes > limits.room:
        raise ValueError(
            f"a group of {least} needs {least * local_bytes} bytes of local memory, "
            f"and the device has {limits.room} left"
        )
    fitting = max((limits.room - _RESERVED_BYTES) // local_bytes, 1)
    return limits._replace(group=min(limits.group, 1 << fitting.bit_length() - 1))


def sizes(counts: Sequence[int], limits: Limits) -> Sizes:
    if limits.required:
        if math.prod(limits.required[len(counts) :]) > 1:
            raise ValueError(
                f"the kernel requires groups of {tuple(limits.required)}, "
                f"which do not fit a {len(counts)}-dimensional range"
            )
        return padded(counts, limits.required)
    return padded(counts, (_cpu_group if limits.cpu else _gpu_group)(counts, limits))


def padded(counts: Sequence[int], group: Sequence[int]) -> Sizes:
    whole = tuple(_round_up(count, side) for count, side in zip(counts, group, strict=False))
    return whole, tuple(group[: len(counts)])


def _round_up(count: int, side: int) -> int:
    return -(-count // side) * side


def _wastes(count: int, side: int, slack: int) -> bool:
    return _round_up(count, side) - count > count // slack


def _cpu_group(counts: Sequence[int], limits: Limits) -> list[int]:
    """Large groups of whole rows, but at least one for each core."""
    room = min(limits.group, _CPU_GROUP, max(math.prod(counts) // limits.units, 1))
    group: list[int] = []
    for count, most in zip(counts, limits.sides, strict=False):
        most = min(most, room)
        if len(counts) == 1:
            # A power of two costs nothing here, and tree reductions need one.
            side = 1 << most.bit_length() - 1
            while _wastes(count, side, _CPU_SLACK):
                side //= 2
            return [side]
        side = -(-count // -(-count // most))
        if not group and count % side and _round_up(side, _CPU_LANES) <= most:
            side = _round_up(side, _CPU_LANES)
        while _wastes(count, side, _CPU_SLACK):
            side -= 1
        group.append(side)
        room //= side
    return group


def _gpu_group(counts: Sequence[int], limits: Limits) -> list[int]:
    """Whole SIMD groups. Where a side would mostly idle, its work-items move to the next side."""
    size = min(limits.group, _GPU_GROUP, limits.sides[0])
    x, y, z = size // limits.width * limits.width or size, 1, 1
    if len(counts) > 1 and len(limits.shape) > 1 and math.prod(limits.shape[:2]) <= limits.group:
        x, y = limits.shape[:2]
    while x % (2 * limits.width) == 0 and _wastes(counts[0], x, _GPU_SLACK):
        x, y = x // 2, y * 2
    while len(counts) > 1 and y % 2 == 0 and _wastes(counts[1], y, _GPU_SLACK):
        y, z = y // 2, z * 2 if len(counts) > 2 and z < counts[2] else z
    return [min(side, most) for side, most in zip((x, y, z), limits.sides, strict=False)]
