"""Work-items read the rows of a local tile again and again, with the padding probe's kernel."""

import functools

from clinfo_plus.device.bench import MAX_LOOP
from clinfo_plus.device.session import Session
from clinfo_plus.probes.padding import ELEMENT_BYTES
from clinfo_plus.probes.padding.experiment import READS, ROW, Tile
from clinfo_plus.profile.timings import Rate


def _rate(session: Session, element: str) -> Rate:
    stopwatch, tile = session.stopwatch, Tile(session.bench, element)
    launch, seconds = functools.partial(tile.launch, ROW), stopwatch.long_enough(0.003)
    items, rounds = stopwatch.workload(launch, tile.group, range(32, MAX_LOOP // 2), seconds)
    tile.check(ROW, items, rounds)
    timing = stopwatch.steady(launch(items, rounds), brief=True)
    return Rate(amount=items * rounds * READS * ELEMENT_BYTES[element], timing=timing)


def measure(session: Session) -> dict[str, Rate]:
    return {element: _rate(session, element) for element in ("float", "float4")}
