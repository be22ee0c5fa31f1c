"""The SIMD width, by the cost of a branch.

A SIMD group whose members take different loops runs both, one after the other. We send blocks
of work-items alternately down two equal loops: blocks narrower than the width take twice as
long as wider ones. Timing is noisy, so this decides only where the lockstep experiments cannot.
It can still deny a width of 1.
"""

from pathlib import Path

import numpy as np

from clinfo_plus.device.bench import MAX_LOOP, SPIN_FACTOR, Launch, expect, spun
from clinfo_plus.device.session import Session
from clinfo_plus.probes.simd_width.inference import Sweep

SOURCE = Path(__file__).with_name("divergence.cl")
GROUP = 256
SWEEPS = 2  # independent, and they must agree
MAX_ITEMS = 1 << 20


def measure(session: Session) -> list[Sweep]:
    bench, stopwatch = session.bench, session.stopwatch
    kernel = bench.kernel(SOURCE, "diverge")
    group = bench.group_for(kernel, GROUP)
    items = min(4 * bench.limits.compute_units * group, MAX_ITEMS)
    out, factors = bench.output(items), (SPIN_FACTOR, SPIN_FACTOR)

    def launch(rounds: int, block: int, both: int = 0) -> Launch:
        return Launch(kernel, (items,), (group,), (out, *factors, rounds, block, both))

    rounds = stopwatch.size(lambda n: launch(n, group), 8, MAX_LOOP, 0.001)
    blocks = [1 << power for power in range(group.bit_length())]
    launches = {block: launch(rounds, block) for block in blocks} | {0: launch(rounds, group, 1)}
    for action in launches.values():
        bench.write(out, np.zeros(items, np.uint32))
        bench.enqueue(action)
        taken = rounds * (2 if action is launches[0] else 1)
        expect(bench.read(out), spun(np.arange(items), taken), "the divergence kernel")
    sweeps = [stopwatch.sweep(launches, 3) for _ in range(SWEEPS)]
    return [{"blocks": blocks, "seconds": [s[b] for b in blocks], "both": s[0]} for s in sweeps]
