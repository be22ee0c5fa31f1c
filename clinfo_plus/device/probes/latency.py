"""The least that a launch costs, and whether there is a most that it may."""

import pyopencl as cl

from clinfo_plus.device.bench import SPIN_FACTOR, Launch, expect
from clinfo_plus.device.session import Session
from clinfo_plus.device.timing import figure
from clinfo_plus.profile.model import Finding
from clinfo_plus.profile.protocol import Outcome

KEY, WATCHDOG = "launch.latency_us", "launch.watchdog"


def run(session: Session) -> Outcome:
    bench, stopwatch = session.bench, session.stopwatch
    kernel, out = bench.kernel("basic.cl", "spin_each"), bench.output(1)
    bench.enqueue(Launch(kernel, (1,), (1,), (out, SPIN_FACTOR, 1)))
    expect(bench.read(out), [1], "a trivial kernel")

    def again() -> cl.Event:
        return cl.enqueue_nd_range_kernel(bench.queue, kernel, (1,), (1,))

    timing = stopwatch.steady(again, round_trip=True, brief=True)
    # A caller meets the usual wait, not the luckiest.
    finding = timing.finding(timing.seconds * (1 + timing.spread) * 1e6)
    if stopwatch.clock == "device":
        waits = sorted(stopwatch.read(again).waiting for _ in range(51))
        finding = finding.noting(until_start_us=figure(waits[25] * 1e6))
    return Outcome({KEY: finding})


def watchdog(session: Session) -> Outcome:
    """Only ever the driver's word: setting one off can take the display with it."""
    claim = session.bench.claims.watchdog
    unsaid = Finding.unknown("the driver does not say")
    return Outcome({WATCHDOG: unsaid if claim is None else Finding.reported(claim)})
