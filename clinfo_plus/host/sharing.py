"""Commands that start together share one run, since they would only disturb each other.

The first locks a file, runs, and leaves the result in it for those that opened it meanwhile. It
keeps touching the file, so if it is stopped the others notice, and one of them takes over.
"""

import contextlib
import fcntl
import json
import os
import threading
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

BEAT_SECONDS, SILENT_SECONDS, POLL_SECONDS = 0.2, 1.5, 0.02


def once(path: Path, run: Callable[[], Any], pulse: Callable[[], None]) -> tuple[Any, bool]:
    """What `run` gives, as plain data, and whether it was this process that called it."""
    while True:
        try:
            # Private, because anyone who can open a file can lock it.
            descriptor = os.open(path, os.O_RDWR | os.O_CREAT | os.O_NOFOLLOW, 0o600)
        except OSError:
            return run(), True
        with open(descriptor, "r+b", buffering=0) as file:
            try:
                locked = _lock(descriptor, pulse)
            except OSError:
                return run(), True
            if not locked:
                if not _remove(path, descriptor) and os.fstat(descriptor).st_nlink:
                    return run(), True
            elif _is_at(path, descriptor):
                try:
                    with _beating(descriptor):
                        result = run()
                finally:
                    removed = _remove(path, descriptor)
                # A result in a file that still has its name could be read much later.
                with contextlib.suppress(OSError):
                    file.write(json.dumps(result).encode() * removed)
                return result, True
            else:
                with contextlib.suppress(ValueError):
                    return json.loads(file.read()), False


def _lock(descriptor: int, pulse: Callable[[], None]) -> bool:
    """False if its holder has fallen silent."""
    beat, heard = 0, time.monotonic()
    while time.monotonic() - heard < SILENT_SECONDS:
        with contextlib.suppress(BlockingIOError):
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            return True
        if (changed := os.fstat(descriptor).st_mtime_ns) != beat:
            beat, heard = changed, time.monotonic()
        pulse()
        time.sleep(POLL_SECONDS)
    return False


def _is_at(path: Path, descriptor: int) -> bool:
    with contextlib.suppress(OSError):
        return os.path.samestat(os.stat(path), os.fstat(descriptor))
    return False


def _remove(path: Path, descriptor: int) -> bool:
    with contextlib.suppress(OSError):
        if _is_at(path, descriptor):
            path.unlink()
            return True
    return False


@contextlib.contextmanager
def _beating(descriptor: int) -> Iterator[None]:
    def beat() -> None:
        while not done.wait(BEAT_SECONDS):
            with contextlib.suppress(OSError):
                os.utime(descriptor)

    done, thread = threading.Event(), threading.Thread(target=beat)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()
