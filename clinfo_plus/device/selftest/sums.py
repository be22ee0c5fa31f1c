"""Reductions and scans, on inputs whose sums are exact."""

from collections.abc import Callable, Iterator

import numpy as np
import pyopencl as cl

from clinfo_plus.device.bench import Array, Bench, poison, round_up
from clinfo_plus.device.selftest.checks import verdict
from clinfo_plus.device.selftest.elements import INT, Element
from clinfo_plus.device.selftest.guarded import Guarded
from clinfo_plus.profile.model import Check, Entry

GROUPS = 2
SCANS = ("scan", "segmented_scan")
LOCAL_BYTES_PER_ITEM = 8  # a double, or a sum and its flag


class Case:
    """One kernel at one size, ready to be run on fresh data again and again."""

    def __init__(
        self, bench: Bench, element: Element, name: str, group: int, count: int | None = None
    ) -> None:
        self._bench, self._element, self._name, self._group = bench, element, name, group
        self._count = count or GROUPS * group
        self.title = f"{element.name} {name.replace('_', ' ')} of {self._count}, group {group}"
        results = GROUPS if name == "reduce" else self._count
        self._source = Guarded(bench, poison(self._count, element.dtype))
        self._target = Guarded(bench, poison(results, element.dtype))

    def flaw(self, *, check_input: bool = False) -> str | None:
        bench, group = self._bench, self._group
        data = self._element.summands(bench, self._count)
        self._source.write(data)
        bench.run(
            self._element.kernel(bench, self._name),
            (GROUPS * group,),
            (group,),
            *self._source.arguments,
            *self._target.arguments,
            *([self._count] if self._name == "reduce" else []),
            bench.local(group * LOCAL_BYTES_PER_ITEM),
        )
        flaw = self._target.flaw(expected(self._name, data, group))
        return flaw or (self._source.flaw(data) if check_input else None)


def expected(name: str, data: Array, group: int) -> Array:
    if name == "reduce":
        padded = np.zeros(round_up(len(data), GROUPS * group), data.dtype)
        padded[: len(data)] = data
        return np.asarray(padded.reshape(-1, GROUPS, group).sum(axis=(0, 2), dtype=data.dtype))
    rows = data.reshape(-1, group)
    sums = rows.cumsum(axis=1, dtype=data.dtype)
    if name == "segmented_scan":
        # The sums only grow, so the largest sum before a head is the one before the latest.
        sums -= np.maximum.accumulate(np.where(rows % 16 == 0, sums - rows, 0), axis=1)
    return sums.ravel()


def largest_group(
    bench: Bench, element: Element, limit_of: Callable[[cl.Kernel], int] | None = None
) -> int:
    """The largest group that the driver allows every one of these kernels."""
    names = ["reduce", "transpose", "transpose_in_place", *(SCANS if element == INT else ())]
    limit = min((limit_of or bench.driver_limit)(element.kernel(bench, name)) for name in names)
    return max(1, min(limit, bench.limits.local_bytes // LOCAL_BYTES_PER_ITEM))


def checks(bench: Bench, entry: Entry, element: Element) -> Iterator[Check]:
    group = min(bench.group_cap, largest_group(bench, element))
    cases = [Case(bench, element, "reduce", group, n) for n in (1, GROUPS * group, 10007)]
    # Groups of two SIMD groups are where a reduction that leaned on lockstep would first fail.
    if 2 < (pair := 2 * (entry.value("simd.group_size") or 0)) < group:
        cases.append(Case(bench, element, "reduce", pair, 1009))
    if element == INT:
        cases += [Case(bench, element, name, group) for name in SCANS]
    for case in cases:
        yield verdict(case.title, case.flaw(check_input=True))
