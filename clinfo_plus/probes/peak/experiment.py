"""Peak arithmetic.

Each chain counts its own steps, so a loop that the compiler or the driver cut short shows in the
output and never as a record rate.
"""

import functools
from pathlib import Path

import numpy as np

from clinfo_plus.device.bench import MAX_LOOP, Launch, expect
from clinfo_plus.device.session import Session
from clinfo_plus.profile.timings import Rate

SOURCE = Path(__file__).with_name("peak.cl")
CHAINS, STEPS = 12, 16  # as in the kernel
GROUP = 256


def _rate(session: Session, element: str, width: int) -> Rate:
    bench, stopwatch = session.bench, session.stopwatch
    dtype = np.dtype(np.float64 if element == "double" else np.float32)
    options = f"-DT={element} -DV={element}{width if width > 1 else ''}"
    options += f" {session.doubles()}" if element == "double" else ""
    kernel = bench.kernel(SOURCE, "multiply_add", options)
    group = bench.group_for(kernel, GROUP if width == 1 else 16)
    starts = (np.arange(group * width) % 251).astype(dtype)
    source, output = bench.upload(starts), functools.cache(lambda n: bench.output(n * width, dtype))

    def launch(items: int, rounds: int) -> Launch:
        arguments = source, output(items), dtype.type(1), dtype.type(1), rounds
        return Launch(kernel, (items,), (group,), arguments)

    items, rounds = stopwatch.workload(
        launch, group, range(32, MAX_LOOP), stopwatch.long_enough(0.005)
    )
    timing = stopwatch.steady(launch(items, rounds))
    counted = CHAINS * (starts + STEPS * rounds) + sum(range(CHAINS))
    expect(
        bench.read(output(items), dtype), np.tile(counted, items // group), "the arithmetic kernel"
    )
    return Rate(amount=2 * CHAINS * STEPS * rounds * items * width, timing=timing)


def measure(session: Session, element: str) -> dict[str, Rate]:
    # Some compilers fill a vector unit from neighbouring work-items, and others from a vector type.
    native = session.bench.limits.vector_widths[element]
    widths = {native if native in (2, 4, 8, 16) else 1}
    if session.value("simd.group_size") != 1:
        widths.add(1)
    return {f"{element}{n if n > 1 else ''}": _rate(session, element, n) for n in sorted(widths)}
