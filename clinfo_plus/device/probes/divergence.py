"""The SIMD width, by the cost of a branch.

A SIMD group whose members take different loops runs both, one after the other. We send blocks
of work-items alternately down two equal loops: blocks narrower than the width take twice as
long as wider ones. Timing is noisy, so this is a witness, and decides only where the lockstep
experiment cannot.
"""

from typing import TypedDict

import numpy as np

from clinfo_plus.device.bench import MAX_LOOP, SPIN_FACTOR, Launch, expect, spun
from clinfo_plus.device.session import Session
from clinfo_plus.profile.model import Finding
from clinfo_plus.profile.protocol import Outcome

METHOD = "divergence timing"
GROUP = 256
SWEEPS = 2  # independent, and they must agree
MAX_ITEMS = 1 << 20


class Sweep(TypedDict):
    blocks: list[int]  # the last is the whole group, which cannot diverge
    seconds: list[float]
    both: float  # the time when every work-item takes both loops


def measure(session: Session) -> list[Sweep]:
    bench, stopwatch = session.bench, session.stopwatch
    kernel = bench.kernel("probes/divergence.cl", "diverge")
    group = bench.group_for(kernel, GROUP)
    items = min(4 * bench.compute_units * group, MAX_ITEMS)
    out = bench.output(items)

    def launch(rounds: int, block: int, both: int = 0) -> Launch:
        return Launch(kernel, (items,), (group,), (out, SPIN_FACTOR, rounds, block, both))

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


def _step(sweep: Sweep) -> int | None:
    """The block size at which the time falls cleanly from both loops' to one's."""
    one, both = sweep["seconds"][-1], sweep["both"]
    if not 1.5 < both / one < 2.5:
        return None
    shares = [(seconds - one) / (both - one) for seconds in sweep["seconds"]]
    fall = next(index for index, share in enumerate(shares) if share < 0.7)
    clean = all(abs(share) < 0.3 for share in shares[fall:])
    return sweep["blocks"][fall] if clean and fall < len(shares) - 1 else None


def infer(sweeps: list[Sweep]) -> Finding:
    steps = {_step(sweep) for sweep in sweeps}
    if len(steps) > 1 or None in steps:
        return Finding.unknown("the cost of a branch showed no clear step")
    return Finding.measured(steps.pop(), METHOD)


def weigh(lockstep: Finding, timing: Finding) -> Finding:
    """The width, from both witnesses."""
    if lockstep.value is None:
        if timing.value is None:
            return lockstep._replace(reason=f"{lockstep.reason}; {timing.reason}")
        return timing._replace(reason=lockstep.reason, details=lockstep.details)
    if timing.value not in (None, lockstep.value):
        lockstep = lockstep._replace(reason="divergence timing disagrees, and is the noisier")
    return lockstep.noting(divergence=timing.value or "unclear")


def run(session: Session) -> Outcome:
    sweeps = measure(session)
    finding = weigh(session.entry.finding("simd.group_size"), infer(sweeps))
    return Outcome({"simd.group_size": finding}, samples=sweeps)
