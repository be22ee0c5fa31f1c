"""What the benchmarks share."""

import contextlib
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator, Sequence

from tests.support import runtimes
from tests.support.gpu import GPU, NVIDIA, NVIDIA_DRIVER
from tests.support.machine import Machine

RUNTIMES = {runtime.name: runtime for runtime in runtimes.ALL}
TARGETS = (*RUNTIMES, "gpu")


@contextlib.contextmanager
def machine_with(target: str) -> Iterator[Machine]:
    """A private profile and configuration, and one CPU runtime or else the host's own drivers."""
    with tempfile.TemporaryDirectory() as directory:
        if target == "gpu":
            machine = Machine(directory).use_real_drivers()
            machine.config.write_text("skip: cpu" if GPU == "gpu" else "skip: pocl")
            yield machine
        else:
            yield Machine(directory, RUNTIMES[target])


def truth(target: str, device: dict) -> dict[str, object]:
    if target == "gpu":
        return NVIDIA if device["platform"] == "rusticl" else NVIDIA_DRIVER
    return {**RUNTIMES[target].truth, **RUNTIMES[target].features(device)}


def subject(machine: Machine) -> dict:
    return next(device for device in machine.devices if device["status"] != "skipped")


def seconds(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print Markdown, a row at a time."""
    for row in (headings, ["---"] * len(headings)):
        print("|", " | ".join(row), "|")
    for row in rows:
        print("|", " | ".join(map(str, row)), "|", flush=True)
