"""What the benchmarks share."""

import contextlib
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator, Sequence

from tests.support import runtimes
from tests.support.gpu import NVIDIA_DRIVER
from tests.support.machine import Machine

RUNTIMES = {runtime.name: runtime for runtime in runtimes.ALL}
TARGETS = (*RUNTIMES, "gpu")


@contextlib.contextmanager
def machine_with(target: str) -> Iterator[Machine]:
    """A private profile and configuration, and one CPU runtime or else the host's own drivers."""
    with tempfile.TemporaryDirectory() as directory:
        if target == "gpu":
            machine = Machine(directory).use_real_drivers()
            machine.config.write_text("skip: cpu")
            yield machine
        else:
            yield Machine(directory, RUNTIMES[target])


def truth(target: str) -> dict[str, object]:
    return NVIDIA_DRIVER if target == "gpu" else RUNTIMES[target].truth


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
