"""The cost of reading a local tile by columns, and the padding that removes it.

The elements of a column lie a row apart, and with rows of 32 they all fall in the same banks.
We time a row, then a column with each padding.
"""

from typing import TypedDict

import numpy as np

from clinfo_plus.device import faults
from clinfo_plus.device.bench import MAX_LOOP, Launch, expect
from clinfo_plus.device.probes import bank_model
from clinfo_plus.device.session import Session
from clinfo_plus.device.timing import Timing
from clinfo_plus.profile.model import Finding
from clinfo_plus.profile.protocol import Outcome

METHOD = "tile timing"
ELEMENT_BYTES = {"float": 4, "double": 8, "float4": 16}
SIDE, GROUP, READS = 32, 256, 16
PADDINGS = (0, 1, 2, 3, 4)
CONFLICT = 1.5  # a column this much slower than it can be has conflicts
CURED = 1.25  # and one no slower than this has none
MAX_SPREAD = 0.2


class Times(TypedDict):
    row: float
    columns: list[float]  # by padding


def keys(element: str) -> list[str]:
    return [f"local_memory.{topic}.{element}" for topic in ("padding", "conflict_slowdown")]


def measure(session: Session, element: str) -> list[Timing]:
    """A row's timing, then a column's with each padding."""
    bench, stopwatch = session.bench, session.stopwatch
    kernel = bench.kernel("probes/padding.cl", f"read_{element}")
    group = bench.group_for(kernel, GROUP)
    elements = SIDE * (SIDE + PADDINGS[-1])
    size = elements * ELEMENT_BYTES[element]
    if group < SIDE or not bench.fits(kernel, (group,), size):
        raise faults.StepError(f"the device has no room for a {SIDE}×{SIDE} tile of {element}")
    items = bench.limits.compute_units * group * (1 if bench.on_cpu else 4)
    out, ids = bench.output(items), np.arange(items) % group

    def launch(walk: tuple[int, int], rounds: int, step: int = 0) -> Launch:
        arguments = (out, bench.local(size), elements, SIDE, *walk, step, rounds)
        return Launch(kernel, (items,), (group,), arguments)

    def check(walk: tuple[int, int], rounds: int, step: int = 0) -> None:
        bench.enqueue(launch(walk, rounds, step))
        first, reads = ids % SIDE * walk[0] + ids // SIDE * walk[1] + 1, READS * rounds
        expect(bench.read(out), first * reads + step * sum(range(reads)), "the tile kernel")

    walks = [(1, SIDE), *((SIDE + padding, 1) for padding in PADDINGS)]
    check(walks[0], 2, step=1)
    seconds = stopwatch.long_enough(0.002)
    rounds = stopwatch.size(lambda n: launch(walks[1], n), 4, MAX_LOOP // 2, seconds)
    for walk in walks:
        check(walk, rounds)
    return list(stopwatch.compare({walk: launch(walk, rounds) for walk in walks}, 9).values())


def infer(times: Times, banks: Finding) -> Finding:
    if banks.known and banks.value is None:
        # A CPU's speed wanders by more than the margins here.
        return Finding.measured(0, bank_model.METHOD, "there are no banks to conflict")
    best = min(times["columns"])
    if best >= CONFLICT * times["row"]:
        return Finding.unknown(
            f"with any padding up to {PADDINGS[-1]}, a column still takes at least "
            f"{best / times['row']:.1f} times as long as a row"
        )
    costs = [seconds / best for seconds in times["columns"]]
    if CURED < costs[0] < CONFLICT:
        return Finding.unknown("padding made too little difference to be sure of")
    least = next(padding for padding, cost in zip(PADDINGS, costs, strict=True) if cost <= CURED)
    if not least:
        # Columns of a 32×32 tile conflict in every layout of banks, so the timings missed it.
        return Finding.unknown("no conflict showed, but banks have not been ruled out")
    left = round(times["columns"][least] / times["row"], 2)
    return Finding.measured(least, METHOD, slowdown_left=left)


def run(element: str, session: Session) -> Outcome:
    if element == "double":
        session.doubles()
    row, *columns = measure(session, element)
    times = Times(row=row.seconds, columns=[timing.seconds for timing in columns])
    slowdown = columns[0].finding(round(columns[0].seconds / row.seconds, 1))
    padding = infer(times, session.entry.finding(bank_model.KEYS[0]))
    if padding.value and max(timing.spread for timing in columns) > MAX_SPREAD:
        padding = Finding.unknown("the timings wandered too much")
    if padding.value:
        padding = padding.noting(clock=row.clock)
    return Outcome(dict(zip(keys(element), (padding, slowdown), strict=True)), samples=times)
