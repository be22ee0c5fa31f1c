"""256×1 or 128×2?

A group's neighbours along its first dimension read neighbouring words of a row, so narrow groups
waste most of each memory transaction. We copy a matrix, a word to each work-item, in groups of
one size and every shape.
"""

import math
from pathlib import Path

from clinfo_plus.device.bench import Launch, Program
from clinfo_plus.device.selftest.checks import verdict
from clinfo_plus.device.session import Session
from clinfo_plus.probes.shapes import KEY
from clinfo_plus.probes.shapes.inference import Samples
from clinfo_plus.profile.model import Check

SOURCE = Path(__file__).with_name("shapes.cl")
GROUP, NARROWEST, COLUMNS = 256, 4, 4352


def programs(session: Session) -> list[Program]:
    return [(SOURCE, "")]


def measure(session: Session) -> Samples:
    bench, stopwatch, arrays = session.bench, session.stopwatch, session.arrays
    kernel = bench.kernel(SOURCE, "copy_rows")
    group = bench.group_for(kernel, GROUP)
    widths = (group >> power for power in range(group.bit_length()))
    shapes = [(width, group // width) for width in widths if width >= min(NARROWEST, group)]
    shapes = [shape for shape in shapes if bench.fits(kernel, shape)]

    def launch(shape: tuple[int, int], rows: int) -> Launch:
        return Launch(kernel, (COLUMNS, rows), shape, (arrays.source, arrays.target))

    least = shapes[-1][1]
    most = arrays.words // COLUMNS // least * least
    rows = stopwatch.size(lambda n: launch(shapes[-1], n), least, most, 0.02)
    launches = {"{}x{}".format(*shape): launch(shape, rows) for shape in shapes}
    for action in launches.values():
        arrays.expect_moved(action, 1, rows * COLUMNS)
    return Samples(seconds=stopwatch.sweep(launches, 5), clock=stopwatch.clock)


def verify(session: Session) -> list[Check]:
    """Timings are not tested again, but an override must be a shape that can be launched."""
    shape = session.entry.finding(KEY)
    if shape.source != "override" or not shape.value:
        return []
    fits = len(shape.value) == 2 and math.prod(shape.value) <= session.bench.group_cap
    return [verdict(KEY, None if fits else "it is no 2-D group within the limit")]
