"""What an experiment has to work with: one open device, and all that is known of it."""

import functools
from collections.abc import Callable
from typing import Any

import pyopencl as cl

from clinfo_plus.device import faults
from clinfo_plus.device.arrays import Arrays
from clinfo_plus.device.bench import Bench
from clinfo_plus.device.sharing import Sharing
from clinfo_plus.device.timing import Deadline, Stopwatch
from clinfo_plus.profile.model import Check, Entry
from clinfo_plus.profile.protocol import Notice, Request


class Session:
    def __init__(
        self,
        device: cl.Device,
        timeout: float = 120,
        options: str = "",
        notify: Callable[[Notice], None] = lambda notice: None,
        kind: type[Bench] = Bench,
    ) -> None:
        self.bench = kind(device, options, self.before_launch)
        self.stopwatch = Stopwatch(self.bench)
        self.sharing = Sharing(self.bench, self.stopwatch)
        self._timeout, self._notify = timeout, notify
        self.begin(Request("open"))

    def with_bench(self, kind: type[Bench]) -> "Session":
        """Another session for the same device and request."""
        other = Session(self.bench.device, self._timeout, self.bench.options, self._notify, kind)
        other.begin(self.request)
        return other

    def begin(self, request: Request) -> None:
        self.request = request
        self.checks: list[Check] = []  # of kernels with known answers, for the self-test's count
        self.unbuilt: set[str] = set()  # the attempts that failed in a build
        self._announced: set[str] = set()
        self.bench.build_failed = False
        if request.entry:
            limits = self.value("launch.max_group_size"), self.bench.limits.group_size
            self.bench.group_cap = min(filter(None, limits))

    @property
    def entry(self) -> Entry:
        assert self.request.entry
        return self.request.entry

    def value(self, key: str) -> Any:
        return self.entry.value(key)

    def earlier(self, key: str) -> Any:
        """What a like card has, else what this one had. A near tie should go the same way."""
        return self.request.precedent.get(key) or self.value(key)

    @functools.cached_property
    def arrays(self) -> Arrays:
        """Made when first used, which a quick probe never does."""
        return Arrays(self.bench)

    def doubles(self) -> str:
        """The build option that enables doubles."""
        if not self.value("fp64.supported"):
            raise faults.ProbeError("the device has no doubles that work")
        return f"-DUSE_{self.value('fp64.extension')}"

    def deadline(self, seconds: float) -> Deadline:
        """`seconds` from now, or less if the parent would not wait so long."""
        return Deadline(min(seconds, self._timeout / 4))

    def attempt(self, name: str, action: Callable[[], object]) -> str | None:
        """Do something that may crash the driver, and say what went wrong if anything did.

        After a crash, the parent repeats the whole request and names this among what to avoid.
        """
        if name in self.request.avoid:
            return self.request.avoid[name]
        self._notify(Notice("attempt", name))
        self._announced.clear()
        try:
            action()
            self.bench.queue.finish()
            flaw = None
        except faults.BuildError as error:
            flaw = f"it does not build: {error.summary}"
            self.unbuilt.add(name)
        except faults.FAILURES as error:
            if faults.is_transient(error):
                raise
            flaw = faults.describe(error)
        self._notify(Notice("survived", name))
        self._announced.clear()
        return flaw

    def before_launch(self, kernel: str) -> None:
        if kernel in self.request.avoid:
            reason = self.request.avoid[kernel]
            raise faults.BarredKernelError(f"its kernel {kernel} is barred, because {reason}")
        if kernel not in self._announced:
            self._announced.add(kernel)
            self._notify(Notice("kernel", kernel))
