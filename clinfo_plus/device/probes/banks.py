"""Local memory banks.

Words of local memory are dealt round-robin to banks, and a bank serves one word at a time, so
work-items that read at a stride queue up. We time a range of strides, and `bank_model` looks for
the hardware that would give that curve.
"""

import math

import numpy as np

from clinfo_plus.device import faults
from clinfo_plus.device.bench import MAX_LOOP, Launch, expect, power_of_two_below
from clinfo_plus.device.probes.bank_model import KEYS, PATTERNS, STRIDES, Curve, infer, is_flat
from clinfo_plus.device.session import Session
from clinfo_plus.profile.protocol import Outcome

GROUP = 256
WINDOW_BYTES = 32768  # 64 lanes, each in a row of its own, of 64 banks of 8 bytes
READS = 16  # in a round of the kernel's loop
MAX_ITEMS = 1 << 20
MAX_SWEEPS = 12
_DOUBLED = (0, 0)


def measure(session: Session) -> Curve:
    """Time every stride, and go on for a while if the curve is not yet clear."""
    bench, stopwatch = session.bench, session.stopwatch
    kernel = bench.kernel("probes/banks.cl", "read_at_stride")
    group = bench.group_for(kernel, GROUP)
    words = power_of_two_below(min(WINDOW_BYTES, bench.local_bytes) // 4)
    if group < 8 or words < 1024:
        raise faults.StepError("the device's groups or local memory are too small to show banks")
    items = min(bench.compute_units * group * (1 if bench.on_cpu else 4), MAX_ITEMS)
    out = bench.output(items)

    def launch(stride: int, spread: int, rounds: int) -> Launch:
        period = words // math.gcd(stride, words)
        arguments = (out, bench.local(4 * words), words - 1, stride, spread, period, rounds)
        return Launch(kernel, (items,), (group,), arguments)

    # Sized at a stride that is slow on any banked memory. Where the timer allows, a launch is
    # shorter than a shared GPU's time slice, so that another program's turn is not counted.
    seconds = 0.0004 if stopwatch.clock == "device" and not bench.on_cpu else 0.002
    rounds = stopwatch.size(lambda n: launch(128, 1, n), 4, MAX_LOOP // 2, seconds)
    launches = {pattern: launch(*pattern, rounds) for pattern in PATTERNS}
    ids = np.arange(items) % group
    for (stride, spread), action in launches.items():
        bench.enqueue(action)
        held = (ids * stride + ids % spread) % words + 1
        expect(bench.read(out), (held * READS * rounds).astype(np.uint32), "the stride kernel")

    launches[_DOUBLED] = launch(1, 1, 2 * rounds)

    def curve(seconds: dict[tuple[int, int], float]) -> Curve:
        return {
            "group": group,
            "words": words,
            "strides": list(STRIDES),
            "seconds": [seconds[pattern] for pattern in PATTERNS[: len(STRIDES)]],
            "spread_seconds": [seconds[pattern] for pattern in PATTERNS[len(STRIDES) :]],
            "doubled": seconds[_DOUBLED],
        }

    deadline, best = session.deadline(3), dict.fromkeys(launches, math.inf)
    for _ in range(MAX_SWEEPS):
        latest = stopwatch.sweep(launches, 3)
        # On a shared core, one lucky time would spoil the best of all sweeps for good. Noise
        # cannot flatten real conflicts, so one flat sweep settles it.
        if is_flat(curve(latest)):
            return curve(latest)
        best = {pattern: min(best[pattern], latest[pattern]) for pattern in best}
        if deadline.passed or infer(curve(best))[KEYS[0]].known:
            break
    return curve(best)


def run(session: Session) -> Outcome:
    curve = measure(session)
    findings = infer(curve)
    findings[KEYS[0]] = findings[KEYS[0]].noting(reported=session.bench.claims.banks)
    return Outcome(findings, samples=curve)
