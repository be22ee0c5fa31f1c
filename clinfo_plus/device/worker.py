"""The child's working process: it offers each step to the parent and runs those that it may."""

import os
from pathlib import Path
from typing import Any, BinaryIO

# pyopencl reads this as it is imported. Its caches would need a writable home, and would keep
# binaries from before a driver's upgrade.
os.environ["PYOPENCL_NO_CACHE"] = "1"

import pyopencl as cl

from clinfo_plus.device import faults, loading
from clinfo_plus.device.session import Session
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
    session = Session(job)
    steps = [(stage, *task) for stage in job.stages for task in STAGES[stage]]
    for number, (stage, step, run) in enumerate(steps):
        send(step._replace(stage=stage, progress=number / len(steps)))
        session.begin(receive())
        if session.turn.go:
            try:
                send(run(session))
            except (cl.Error, faults.StepError, MemoryError) as error:
                send(Outcome(fault=faults.classify(error)))
    send(protocol.Step(protocol.END, "finishing", progress=1))
