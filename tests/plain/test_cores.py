"""Holding a process to one core, with threads such as a driver has."""

import contextlib
import os
import threading

import pytest

from clinfo_plus.device import faults
from clinfo_plus.probes.caches import cores


@contextlib.contextmanager
def another_thread():
    done = threading.Event()
    thread = threading.Thread(target=done.wait)
    thread.start()
    try:
        yield thread.native_id
    finally:
        done.set()
        thread.join()


def test_every_thread_is_held_and_then_has_its_own_cores_again():
    allowed = os.sched_getaffinity(0)
    first, last = min(allowed), max(allowed)
    with contextlib.ExitStack() as threads:
        free, bound = (threads.enter_context(another_thread()) for _ in range(2))
        os.sched_setaffinity(bound, {first})
        with contextlib.suppress(faults.ProbeError), cores.held_to(last):
            late = threads.enter_context(another_thread())
            during = [os.sched_getaffinity(thread) for thread in (0, free, bound, late)]
            raise faults.ProbeError
        after = [os.sched_getaffinity(thread) for thread in (0, free, bound, late)]
    assert during == [{last}] * 4
    assert after == [allowed, allowed, {first}, allowed]


def test_nearby_cores_are_allowed_ones_and_repeat_only_when_they_must():
    allowed = os.sched_getaffinity(0)
    assert sorted(cores.nearby(2 * len(allowed))) == sorted([*allowed] * 2)
    with cores.held_to(max(allowed)):
        assert cores.nearby(3) == [max(allowed)] * 3


def test_a_sandbox_that_forbids_it_is_named(monkeypatch):
    def refuse(*_):
        raise PermissionError

    monkeypatch.setattr(os, "sched_setaffinity", refuse)
    with pytest.raises(faults.ProbeError, match="sched_setaffinity"), cores.held_to(0):
        pass
