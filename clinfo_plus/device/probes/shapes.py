"""256×1 or 128×2?

A group's neighbours along its first dimension read neighbouring words of a row, so narrow groups
waste most of each memory transaction. We copy a matrix, a word to each work-item, in groups of
one size and every shape.
"""

from clinfo_plus.device.bench import Launch
from clinfo_plus.device.session import Session
from clinfo_plus.device.tuning.arena import arena_of
from clinfo_plus.profile.model import Finding
from clinfo_plus.profile.protocol import Outcome

KEY = "launch.best_shape"
METHOD = "copy timing"
GROUP, NARROWEST, COLUMNS = 256, 4, 4352
TIE = 1.03


def infer(seconds: dict[str, float]) -> Finding:
    """The widest of the shapes that tie for the shortest time."""
    costs = {shape: round(time / min(seconds.values()), 2) for shape, time in seconds.items()}
    tied = [shape for shape, cost in costs.items() if cost <= TIE]
    shape = max([int(side) for side in name.split("x")] for name in tied)
    return Finding.measured(shape, METHOD, cost=costs, tied=tied)


def run(session: Session) -> Outcome:
    bench, stopwatch, arena = session.bench, session.stopwatch, arena_of(session.bench)
    kernel = bench.kernel("probes/shapes.cl", "copy_rows")
    group = bench.group_for(kernel, GROUP)
    widths = (group >> power for power in range(group.bit_length()))
    shapes = [(width, group // width) for width in widths if width >= min(NARROWEST, group)]
    shapes = [shape for shape in shapes if bench.fits(kernel, shape)]

    def launch(shape: tuple[int, int], rows: int) -> Launch:
        return Launch(kernel, (COLUMNS, rows), shape, (arena.source, arena.target))

    least = shapes[-1][1]
    most = arena.words // COLUMNS // least * least
    rows = stopwatch.size(lambda n: launch(shapes[-1], n), least, most, 0.02)
    launches = {"{}x{}".format(*shape): launch(shape, rows) for shape in shapes}
    for action in launches.values():
        arena.expect_moved(action, 1, rows * COLUMNS)
    seconds = stopwatch.sweep(launches, 5)
    return Outcome({KEY: infer(seconds).noting(clock=stopwatch.clock)}, samples=seconds)
