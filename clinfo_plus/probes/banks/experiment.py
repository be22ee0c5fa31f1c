"""Local memory banks.

Words of local memory are dealt round-robin to banks, and a bank serves one word at a time, so
work-items that read at a stride queue up. We time a range of strides, and the inference looks for
the hardware that would give that curve.
"""

import math
from pathlib import Path

import numpy as np

from clinfo_plus.device import faults, verification
from clinfo_plus.device.bench import MAX_LOOP, Launch, Program, expect, power_of_two_below
from clinfo_plus.device.session import Session
from clinfo_plus.probes.banks import KEYS
from clinfo_plus.probes.banks.inference import PATTERNS, STRIDES, Samples, Strides, fit, is_flat
from clinfo_plus.profile.model import Check, Findings

SOURCE = Path(__file__).with_name("banks.cl")
INDEPENDENT, CHAIN = "read_at_stride", "chase_at_stride"
GROUP = 256
WINDOW_BYTES = 32768  # 64 lanes, each in a row of its own, of 64 banks of 8 bytes
READS = 16  # in a round of the kernel's loop
MAX_ITEMS = 1 << 20
MAX_SWEEPS = 12
_DOUBLED = (0, 0)


def time_strides(session: Session, name: str) -> Strides:
    """Time every stride, and go on for a while if the curve is not yet clear."""
    bench, stopwatch = session.bench, session.stopwatch
    kernel = bench.kernel(SOURCE, name)
    group = bench.group_for(kernel, GROUP)
    words = power_of_two_below(min(WINDOW_BYTES, bench.limits.local_bytes) // 4)
    if group < 8 or words < 1024:
        raise faults.ProbeError("the device's groups or local memory are too small to show banks")
    items = min(bench.limits.compute_units * group * (1 if bench.on_cpu else 4), MAX_ITEMS)
    out, ids = bench.output(items), np.arange(items) % group

    def launch(stride: int, spread: int, rounds: int, step: int = 0) -> Launch:
        arguments = (out, bench.local(4 * words), words - 1, stride, spread, step, rounds)
        return Launch(kernel, (items,), (group,), arguments)

    def check(stride: int, spread: int, rounds: int, step: int = 0) -> None:
        bench.enqueue(launch(stride, spread, rounds, step))
        first, reads = (ids * stride + ids % spread) % words, READS * rounds
        wanted = (first + 1) * reads + step * sum(range(reads))
        if name == CHAIN:
            wanted = first + (step + 1) * reads
        expect(bench.read(out), wanted.astype(np.uint32), "the stride kernel")

    check(1, 1, 2, step=1)
    # Sized at a stride that is slow on any banked memory. Where the timer allows, a launch is
    # shorter than a shared GPU's time slice, so that another program's turn is not counted.
    seconds = 0.0004 if stopwatch.clock == "device" and not bench.on_cpu else 0.002
    seconds = stopwatch.long_enough(seconds) if stopwatch.clock == "host" else seconds
    # Filling the window must be a small part of the work.
    least = max(4, words // group // 4)
    rounds = stopwatch.size(lambda n: launch(128, 1, n), least, MAX_LOOP // 2, seconds)
    launches = {pattern: launch(*pattern, rounds) for pattern in PATTERNS}
    for pattern in PATTERNS:
        check(*pattern, rounds)

    launches[_DOUBLED] = launch(1, 1, 2 * rounds)

    def curve(seconds: dict[tuple[int, int], float]) -> Strides:
        return {
            "group": group,
            "words": words,
            "strides": list(STRIDES),
            "seconds": [seconds[pattern] for pattern in PATTERNS[: len(STRIDES)]],
            "spread_seconds": [seconds[pattern] for pattern in PATTERNS[len(STRIDES) :]],
            "doubled": seconds[_DOUBLED],
            "claimed": bench.claims.banks,
        }

    deadline, best = session.deadline(3), dict.fromkeys(launches, math.inf)
    for _ in range(MAX_SWEEPS):
        latest = stopwatch.sweep(launches, 3)
        # On a shared core, one lucky time would spoil the best of all sweeps for good. Noise
        # cannot flatten real conflicts, so one flat sweep settles it.
        if is_flat(curve(latest)):
            return curve(latest)
        best = {pattern: min(best[pattern], latest[pattern]) for pattern in best}
        if deadline.passed or fit(curve(best))[KEYS[0]].known:
            break
    return curve(best)


def programs(session: Session) -> list[Program]:
    return [(SOURCE, "")]


def measure(session: Session) -> Samples:
    reads = time_strides(session, INDEPENDENT)
    chain = time_strides(session, CHAIN) if fit(reads)[KEYS[0]].known else None
    return Samples(reads=reads, chain=chain, clock=session.stopwatch.clock)


def verify(session: Session) -> list[Check]:
    def again() -> Findings:
        """The kernel that found a value may contradict it, but only the other can pass it."""
        found = fit(time_strides(session, CHAIN))
        if found[KEYS[0]].known:
            return found
        first = fit(time_strides(session, INDEPENDENT))
        return first if any(first[key].value != session.value(key) for key in KEYS) else found

    return verification.remeasure(session, KEYS, again)
