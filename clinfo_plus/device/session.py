"""What a step has to work with."""

from collections.abc import Callable
from typing import Any

from clinfo_plus.device import faults, loading, queries
from clinfo_plus.device.bench import Bench
from clinfo_plus.device.timing import Deadline, Stopwatch
from clinfo_plus.profile.model import Entry
from clinfo_plus.profile.protocol import Job, Outcome, Step, Turn


class Session:
    bench: Bench
    stopwatch: Stopwatch
    turn: Turn

    def __init__(self, job: Job, options: str = "") -> None:
        self.job, self._options = job, options
        self._own_libraries = loading.loaded_libraries()

    @property
    def entry(self) -> Entry:
        """The device, with all that is known of it so far."""
        assert self.turn.entry
        return self.turn.entry

    def value(self, key: str) -> Any:
        return self.entry.value(key)

    def doubles(self) -> str:
        """The build option that enables doubles."""
        if not self.value("fp64.supported"):
            raise faults.StepError("the device has no doubles that work")
        return f"-DUSE_{self.value('fp64.extension')}"

    def begin(self, turn: Turn) -> None:
        self.turn = turn
        if turn.entry and hasattr(self, "bench"):
            limits = self.value("launch.max_group_size"), self.bench.limits.group_size
            self.bench.group_cap = min(filter(None, limits), default=1)

    def deadline(self, seconds: float) -> Deadline:
        """`seconds` from now, or less if the parent would not wait so long."""
        return Deadline(min(seconds, self.job.timeout / 4))

    def driver_libraries(self) -> list[str]:
        return sorted(loading.loaded_libraries() - self._own_libraries)

    def open(self) -> None:
        """Open the entry's device. It is sought by identity, since drivers can reorder twins."""
        wanted = self.entry
        devices = loading.devices(self.job.library)
        listed = [queries.describe(device, index) for index, device in enumerate(devices)]
        alike = [found.position for found in listed if _identity(found) == _identity(wanted)]
        if not alike:
            raise faults.MissingDeviceError("the driver does not list this device here")
        position = wanted.position if wanted.position in alike else alike[0]
        self.bench = Bench(devices[position], self._options)
        self.stopwatch = Stopwatch(self.bench)


def _identity(entry: Entry) -> tuple[str | None, ...]:
    return entry.name, entry.pci_address, entry.uuid


Experiment = Callable[[Session], Outcome]
# A step as the parent sees it, and the function that does it.
Task = tuple[Step, Experiment]
