"""We queue a trivial kernel and wait for it, many times."""

import statistics

import pyopencl as cl

from clinfo_plus.device.bench import BASIC, SPIN_FACTOR, Launch, expect
from clinfo_plus.device.session import Session
from clinfo_plus.probes.latency.inference import Samples


def measure(session: Session) -> Samples:
    bench, stopwatch = session.bench, session.stopwatch
    trusted = stopwatch.clock == "device"
    kernel, out = bench.kernel(BASIC, "spin_each"), bench.output(1)
    bench.enqueue(Launch(kernel, (1,), (1,), (out, SPIN_FACTOR, 1)))
    expect(bench.read(out), [1], "a trivial kernel")

    def again() -> cl.Event:
        return cl.enqueue_nd_range_kernel(bench.queue, kernel, (1,), (1,))

    waits = (stopwatch.read(again).waiting for _ in range(51))
    return Samples(
        round_trip=stopwatch.steady(again, round_trip=True, brief=True),
        until_start=statistics.median(waits) if trusted else None,
    )
