"""The child's first process: it outlives the driver and cleans up after it.

A driver may hang, or start processes that leave its session, and our parent may be killed with
no chance to clean up. So this process forks the worker before anything is loaded and adopts every
process that the worker leaves. It kills them all when the worker ends, or when the lifeline closes:
a pipe that only the parent holds open.
"""

import contextlib
import ctypes
import os
import resource
import select
import shutil
import signal
import sys
import tempfile
import traceback
from pathlib import Path
from typing import NoReturn

from clinfo_plus.host import trouble
from clinfo_plus.profile import protocol
from clinfo_plus.worker.pipes import Pipes

_PR_SET_PDEATHSIG = 1
_PR_SET_CHILD_SUBREAPER = 36


def main() -> None:
    role, *numbers = sys.argv[1:]
    requests, replies, lifeline = descriptors = [*map(int, numbers)]
    for descriptor in descriptors:
        os.set_inheritable(descriptor, False)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    _prctl(_PR_SET_CHILD_SUBREAPER, 1)
    scratch = tempfile.mkdtemp(prefix="clinfo-plus-")
    try:
        if (worker := os.fork()) == 0:
            _work(role, requests, replies, scratch)
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        status = _watch(worker, lifeline)
    finally:
        _end_descendants()
        shutil.rmtree(scratch, ignore_errors=True)
    with contextlib.suppress(BrokenPipeError):
        os.write(replies, b"\n" + protocol.encode(protocol.Exit(status)))
    os._exit(0)


def _work(role: str, requests: int, replies: int, scratch: str) -> NoReturn:
    status = 0
    try:
        _prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
        # Compilers' temporary files then go with the rest, however the worker ends.
        # So do caches that the parent has put in the same place.
        shared = [
            n for n in trouble.CACHE_VARIABLES if os.environ.get(n) == os.environ.get("TMPDIR", "")
        ]
        os.environ.update(dict.fromkeys(("TMPDIR", *shared), scratch))
        pipes = Pipes(open(requests, "rb"), open(replies, "wb"))  # noqa: SIM115
        if role == "sensors":
            from clinfo_plus.worker import sensors

            sensors.serve(pipes)
        elif role == "loader":
            from clinfo_plus.worker import loader

            loader.serve(pipes, Path(scratch))
        else:
            from clinfo_plus.worker import driver

            driver.serve(pipes, Path(scratch))
    except BaseException:
        traceback.print_exc()
        status = 1
    # Without exit handlers: drivers crash and hang in those too.
    os._exit(status)


def _watch(worker: int, lifeline: int) -> int:
    """The worker's exit status, once it ends or the parent lets go."""
    wake, waker = os.pipe2(os.O_NONBLOCK)
    signal.set_wakeup_fd(waker, warn_on_full_buffer=False)
    signal.signal(signal.SIGCHLD, lambda *_: None)
    while True:
        ended, status = os.waitpid(-1, os.WNOHANG)
        if ended == worker:
            return os.waitstatus_to_exitcode(status)
        if not ended:
            if lifeline in select.select([lifeline, wake], [], [])[0]:
                return -signal.SIGKILL
            os.read(wake, 4096)


def _end_descendants() -> None:
    """Kill our children until there are none: theirs become ours as they die."""
    with contextlib.suppress(ChildProcessError):
        while True:
            os.waitpid(-1, os.WNOHANG)
            if children := _children():
                for child in children:
                    os.kill(child, signal.SIGKILL)
                os.wait()


def _children() -> list[int]:
    found = []
    for pid in filter(str.isdigit, os.listdir("/proc")):
        with contextlib.suppress(OSError, IndexError):
            fields = Path(f"/proc/{pid}/stat").read_bytes().rpartition(b")")[2].split()
            if int(fields[1]) == os.getpid():
                found.append(int(pid))
    return found


def _prctl(option: int, value: int) -> None:
    ctypes.CDLL(None).prctl(option, ctypes.c_ulong(value), 0, 0, 0)
