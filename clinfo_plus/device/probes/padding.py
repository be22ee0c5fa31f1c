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
    size = SIDE * (SIDE + PADDINGS[-1]) * ELEMENT_BYTES[element]
    if group < SIDE or not bench.fits(kernel, (group,), size):
        raise faults.StepError(f"the device has no room for a {SIDE}×{SIDE} tile of {element}")
    items = bench.compute_units * group * (1 if bench.on_cpu else 4)
    out, ids = bench.output(items), np.arange(items) % group

    def launch(steps: tuple[int, int], rounds: int) -> Launch:
        return Launch(kernel, (items,), (group,), (out, bench.local(size), SIDE, *steps, rounds))

    walks = [(1, SIDE), *((SIDE + padding, 1) for padding in PADDINGS)]
    seconds = stopwatch.long_enough(0.002)
    rounds = stopwatch.size(lambda n: launch(walks[1], n), 4, MAX_LOOP // 2, seconds)
    for across, down in walks:
        bench.enqueue(launch((across, down), rounds))
        held = ids % SIDE * across + ids // SIDE * down + 1
        expect(bench.read(out), held * READS * rounds, "the tile kernel")
    return list(stopwatch.compare({walk: launch(walk, rounds) for walk in walks}, 9).values())


def infer(times: Times) -> Finding:
    costs = [seconds / min(times["columns"]) for seconds in times["columns"]]
    if CURED < costs[0] < CONFLICT:
        return Finding.unknown("padding made too little difference to be sure of")
    least = next(padding for padding, cost in zip(PADDINGS, costs, strict=True) if cost <= CURED)
    left = round(times["columns"][least] / times["row"], 2)
    return Finding.measured(least, METHOD, slowdown_left=left)


def run(element: str, session: Session) -> Outcome:
    if element == "double":
        session.doubles()
    row, *columns = measure(session, element)
    times = Times(row=row.seconds, columns=[timing.seconds for timing in columns])
    slowdown = columns[0].finding(round(columns[0].seconds / row.seconds, 1))
    padding, banks = infer(times).noting(clock=row.clock), session.entry.finding(bank_model.KEYS[0])
    if banks.known and banks.value is None:
        # A CPU's speed wanders by more than the margins here.
        padding = Finding.measured(0, bank_model.METHOD, "there are no banks to conflict")
    elif padding.value and max(timing.spread for timing in columns) > MAX_SPREAD:
        padding = Finding.unknown("the timings wandered too much")
    return Outcome(dict(zip(keys(element), (padding, slowdown), strict=True)), samples=times)
