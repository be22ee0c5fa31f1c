"""The self-test's transposes, reductions and scans, taken together."""

from collections.abc import Callable

import pyopencl as cl

from clinfo_plus.device.bench import Bench
from clinfo_plus.device.selftest import sums, transposes
from clinfo_plus.device.selftest.elements import FLOAT, INT, Element
from clinfo_plus.profile.model import Check, Entry


def checks(bench: Bench, entry: Entry, *types: Element) -> list[Check]:
    """Tiles and groups are shaped by the entry's SIMD width and banks, where it has them."""
    families = transposes, sums
    return [
        c for element in types for family in families for c in family.checks(bench, entry, element)
    ]


def largest_group(bench: Bench, limit_of: Callable[[cl.Kernel], int] | None = None) -> int:
    """The largest group that the driver allows every one of these kernels."""
    return min(sums.largest_group(bench, element, limit_of) for element in (INT, FLOAT))
