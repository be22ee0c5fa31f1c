"""The child's working process: it offers each step to the parent and runs those that it may."""

import os
from pathlib import Path
from typing import Any, BinaryIO

# pyopencl reads this as it is imported. Its caches would need a writable home, and would keep
# binaries from before a driver's upgrade.
os.environ["PYOPENCL_NO_CACHE"] = "1"

import pyopencl as cl

from clinfo_plus.device import faults, loading
from clinfo_plus.device.session import Experiment, Session
from clinfo_plus.device.steps import STAGES
from clinfo_plus.profile import protocol
from clinfo_plus.profile.protocol import Outcome


def serve(orders: BinaryIO, reports: BinaryIO, scratch: Path) -> None:
    def receive() -> Any:
        return protocol.decode(orders.readline())

    def send(message: protocol.Message) -> None:
        reports.write(protocol.encode(message))
        reports.flush()

    job = receive()
    loading.isolate(job.library, scratch)
    session = Session(job, loading.separate_caches(job.cache_key))
    steps = [(stage, *task) for stage in job.stages for task in STAGES[stage]]
    for number, (stage, step, run) in enumerate(steps):
        send(step._replace(stage=stage, progress=number / len(steps)))
        session.begin(receive())
        if session.turn.go:
            send(_attempt(run, session))
    send(protocol.Step(protocol.END, "finishing", progress=1))


def _attempt(run: Experiment, session: Session) -> Outcome:
    while True:
        try:
            return run(session)
        except faults.GroupRefusedError:
            continue
        except (cl.Error, faults.DriverError, faults.StepError, MemoryError) as error:
            return Outcome(fault=faults.classify(error))
