"""A child process that holds one driver or reads sensors, and the pipes to it."""

import contextlib
import os
import select
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Mapping
from pathlib import Path

from clinfo_plus.profile import protocol
from clinfo_plus.profile.protocol import Fault, FaultKind, Message

# The child imports from exactly where we do, and never from the working directory.
_START = "import sys; sys.path[:] = {!r}; from clinfo_plus.worker.reaper import main; main()"
_TICK = 0.1
# If a tick takes this long, we were suspended or starved, and so probably was the child.
_PAUSE = 1.0
_TAIL_BYTES = 4000
_LONGEST_MESSAGE = 8 << 20


class ChildLostError(Exception):
    def __init__(self, fault: Fault, *, hung: bool = False) -> None:
        super().__init__(fault.reason)
        self.fault, self.hung = fault, hung


class Child:
    """Messages have pipes of their own, since drivers print what they like.

    Until its first message, it only starts Python and loads no driver.
    """

    def __init__(self, environment: Mapping[str, str], role: str = "driver") -> None:
        """The other roles are "loader" and "sensors"."""
        self.pauses = 0  # how often we were suspended while waiting for it
        self._unsent = self._received = self._output_tail = b""
        their_requests, self._requests = os.pipe()
        self._replies, their_replies = os.pipe()
        their_lifeline, self._lifeline = os.pipe()
        self._output, their_output = os.pipe()
        os.set_blocking(self._requests, False)
        self._listening = [self._output, self._replies]
        theirs = their_requests, their_replies, their_lifeline
        try:
            self._process = subprocess.Popen(
                [sys.executable, "-c", _START.format(sys.path), role, *map(str, theirs)],
                env={**environment, "OPENBLAS_NUM_THREADS": "1"},
                stdin=subprocess.DEVNULL,
                stdout=their_output,
                stderr=their_output,
                pass_fds=theirs,
                start_new_session=True,
            )
        except OSError as error:
            self._close_pipes()
            raise ChildLostError(Fault("host", f"no process can start: {error.strerror}")) from None
        finally:
            for descriptor in (*theirs, their_output):
                os.close(descriptor)

    def close(self) -> bool:
        """Closing the lifeline makes the reaper kill everything under it. True if all have gone."""
        self._close_pipes()
        # A process stuck in the kernel cannot be killed, and must not delay us.
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._process.wait(0.7)
        return self._process.returncode is not None

    def _close_pipes(self) -> None:
        for descriptor in (self._lifeline, self._requests, self._replies, self._output):
            os.close(descriptor)

    def send(self, message: Message) -> None:
        """Queue `message`. It goes out while we wait for the answer."""
        self._unsent += protocol.encode(message)

    def receive(self, timeout: float, pulse: Callable[[], None]) -> Message:
        """The next message. Time for which we are suspended does not count towards `timeout`."""
        waited, last = 0.0, time.monotonic()
        while b"\n" not in (received := self._received.lstrip(b"\n")):
            if self._replies not in self._listening:
                raise self._ended(self._process.wait())
            if len(received) > _LONGEST_MESSAGE:
                break
            if waited >= timeout:
                if self._is_stopped():
                    raise self._lost("host", "the process was suspended")
                raise self._lost("crash", f"no answer within {timeout:g} s", hung=True)
            pulse()
            self._exchange(min(timeout - waited, _TICK))
            tick, last = time.monotonic() - last, time.monotonic()
            self.pauses += tick > _PAUSE
            waited += tick if tick <= _PAUSE else _TICK
        line, _, self._received = received.partition(b"\n")
        try:
            message = protocol.decode(line)
        except ValueError:
            raise self._lost("crash", "the driver garbled our messages") from None
        if isinstance(message, protocol.Exit):
            raise self._ended(message.status)
        return message

    def _exchange(self, seconds: float) -> None:
        writing = [self._requests] if self._unsent else []
        readable, writable, _ = select.select(self._listening, writing, [], seconds)
        if writable:
            try:
                self._unsent = self._unsent[os.write(self._requests, self._unsent) :]
            except BrokenPipeError:
                self._unsent = b""
        for descriptor in readable:
            if not (chunk := os.read(descriptor, 1 << 16)):
                self._listening.remove(descriptor)
            elif descriptor == self._replies:
                self._received += chunk
            else:
                self._output_tail = (self._output_tail + chunk)[-_TAIL_BYTES:]

    @property
    def output(self) -> str:
        """The last of what it has printed."""
        return self._output_tail.decode(errors="replace").strip()

    def drop_output(self) -> None:
        self._output_tail = b""

    def _is_stopped(self) -> bool:
        """Whether a signal has stopped any process in the child's session."""
        for status in Path("/proc").glob("[0-9]*/stat"):
            with contextlib.suppress(OSError, ValueError):
                state, _, _, session = status.read_bytes().rpartition(b")")[2].split()[:4]
                if state in b"Tt" and int(session) == self._process.pid:
                    return True
        return False

    def _lost(self, kind: FaultKind, reason: str, *, hung: bool = False) -> ChildLostError:
        return ChildLostError(Fault(kind, reason, self.output), hung=hung)

    def _ended(self, status: int) -> ChildLostError:
        names = {number.value: number.name for number in signal.Signals}
        reason = f"the process exited with status {status}"
        if status < 0:
            reason = f"the process died of {names.get(-status, f'signal {-status}')}"
        if last_lines := self.output.splitlines():
            reason += f", after printing: {last_lines[-1][-300:]}"
        # These come from outside: a shutdown, an admin, a limit, or the kernel when memory runs
        # out.
        outside = signal.SIGKILL, signal.SIGTERM, signal.SIGHUP, signal.SIGXCPU, signal.SIGXFSZ
        return self._lost("host" if -status in outside else "crash", reason)
