"""Which of the host's cores a CPU driver's threads may run on."""

import contextlib
import ctypes
import os
from collections.abc import Iterator

from clinfo_plus.device import faults


def _threads() -> list[int]:
    return [int(name) for name in os.listdir("/proc/self/task")]


def nearby(count: int) -> list[int]:
    """The core that we are on, which the scheduler chose as free, and those that follow it."""
    allowed, here = os.sched_getaffinity(0), ctypes.CDLL(None).sched_getcpu()
    ordered = sorted(allowed, key=lambda core: (core < here, core))
    return [ordered[index % len(ordered)] for index in range(count)]


def _allow(thread: int, cores: set[int]) -> None:
    try:
        os.sched_setaffinity(thread, cores)
    except ProcessLookupError:
        pass
    except PermissionError:
        raise faults.ProbeError("sched_setaffinity is forbidden, and this needs one core") from None


@contextlib.contextmanager
def held_to(core: int) -> Iterator[None]:
    """Keep every thread of this process on `core`. Threads may start and end meanwhile."""
    own, before = os.sched_getaffinity(0), {}
    try:
        for thread in _threads():
            with contextlib.suppress(ProcessLookupError):
                before[thread] = os.sched_getaffinity(thread)
            _allow(thread, {core})
        yield
    finally:
        for thread in _threads():
            _allow(thread, before.get(thread, own))
