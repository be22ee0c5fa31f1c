"""Peak arithmetic.

Each chain counts its own steps, so a loop that the compiler or the driver cut short shows in the
output and never as a record rate.
"""

import numpy as np

from clinfo_plus.device.bench import MAX_LOOP, Launch, expect
from clinfo_plus.device.session import Session
from clinfo_plus.profile.model import Finding
from clinfo_plus.profile.protocol import Outcome

KEYS = {"float": "compute.fp32_gflops", "double": "compute.fp64_gflops"}
CHAINS, STEPS = 12, 16  # as in the kernel
GROUP = 256


def _rate(session: Session, element: str, width: int) -> Finding:
    bench, stopwatch = session.bench, session.stopwatch
    dtype = np.dtype(np.float64 if element == "double" else np.float32)
    options = f"-DT={element} -DV={element}{width if width > 1 else ''}"
    options += f" {session.doubles()}" if element == "double" else ""
    kernel = bench.kernel("probes/compute.cl", "multiply_add", options)
    group = bench.group_for(kernel, 16 if bench.on_cpu else GROUP)
    items = bench.limits.compute_units * group * (32 if bench.on_cpu else 16)
    starts = (np.arange(items * width) % 251).astype(dtype)
    buffers = bench.upload(starts), bench.output(len(starts), dtype)

    def launch(rounds: int) -> Launch:
        return Launch(kernel, (items,), (group,), (*buffers, dtype.type(1), dtype.type(1), rounds))

    rounds = stopwatch.size(launch, 1, MAX_LOOP, stopwatch.long_enough(0.005))
    timing = stopwatch.steady(launch(rounds))
    counted = CHAINS * (starts + STEPS * rounds) + sum(range(CHAINS))
    expect(bench.read(buffers[1], dtype), counted, "the arithmetic kernel")
    return timing.giga_rate(2 * CHAINS * STEPS * rounds * len(starts)).noting(vector=width)


def run(element: str, session: Session) -> Outcome:
    # Some compilers fill a vector unit from neighbouring work-items, and others from a vector type.
    native = session.bench.limits.vector_widths[element]
    widths = {native if native in (2, 4, 8, 16) else 1}
    if session.value("simd.group_size") != 1:
        widths.add(1)
    rates = [_rate(session, element, width) for width in sorted(widths)]
    return Outcome({KEYS[element]: max(rates, key=lambda rate: rate.value)})
