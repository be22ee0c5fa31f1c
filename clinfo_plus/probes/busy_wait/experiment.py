"""We queue some milliseconds of work, and compare CPU time with wall time while we wait."""

import time

from clinfo_plus.device.session import Session
from clinfo_plus.probes.busy_wait.inference import Samples

# Long enough for a driver that spins only briefly to go to sleep, and for a coarse CPU clock.
LAUNCH_SECONDS, LAUNCHES = 0.01, 8


def measure(session: Session) -> Samples:
    bench, stopwatch = session.bench, session.stopwatch
    launch, _ = stopwatch.spinning(stopwatch.once, LAUNCH_SECONDS)
    clocks = time.perf_counter, time.thread_time, time.process_time
    events = [bench.enqueue(launch) for _ in range(LAUNCHES)]
    before = [clock() for clock in clocks]
    events[-1].wait()
    wall, thread, process = (clock() - then for clock, then in zip(clocks, before, strict=True))
    return Samples(thread=thread / wall, process=process / wall, on_cpu=bench.on_cpu)
