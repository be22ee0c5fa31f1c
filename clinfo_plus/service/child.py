"""A child process that holds one driver, and the pipes to it."""

import contextlib
import math
import os
import select
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Mapping

from clinfo_plus.profile import protocol
from clinfo_plus.profile.protocol import Fault, Job, Message

# The child imports from exactly where we do, and never from the working directory.
_START = "import sys; sys.path[:] = {!r}; from clinfo_plus.device.warden import main; main()"
_TICK = 0.1
_TAIL_BYTES = 2000
_LONGEST_MESSAGE = 8 << 20


class ChildLostError(Exception):
    def __init__(self, fault: Fault) -> None:
        super().__init__(fault.reason)
        self.fault = fault


class Child:
    """Messages have pipes of their own, since drivers print what they like."""

    def __init__(self, environment: Mapping[str, str]) -> None:
        self._unsent = self._received = self._output_tail = b""
        their_orders, self._orders = os.pipe()
        self._reports, their_reports = os.pipe()
        their_lifeline, self._lifeline = os.pipe()
        self._output, their_output = os.pipe()
        os.set_blocking(self._orders, False)
        theirs = their_orders, their_reports, their_lifeline
        try:
            self._process = subprocess.Popen(
                [sys.executable, "-c", _START.format(sys.path), *map(str, theirs)],
                env={**environment, "OPENBLAS_NUM_THREADS": "1"},
                stdin=subprocess.DEVNULL,
                stdout=their_output,
                stderr=their_output,
                pass_fds=theirs,
                start_new_session=True,
            )
        finally:
            for descriptor in (*theirs, their_output):
                os.close(descriptor)
        self._listening = [self._output, self._reports]

    def begin(self, job: Job, pulse: Callable[[], None]) -> None:
        """Until now it has only started Python, and loaded no driver."""
        self._timeout, self._pulse = job.timeout, pulse
        # Every device waits for every listing, so that gets one timeout in all, not one a step.
        self._last_moment = time.monotonic() + job.timeout if "list" in job.stages else math.inf
        self.send(job)

    def close(self) -> None:
        """Let go of the lifeline, at which the warden ends everything under it."""
        for descriptor in (self._lifeline, self._orders, self._reports, self._output):
            os.close(descriptor)
        # A process stuck in the kernel cannot be killed, and must not hold us up.
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._process.wait(0.7)

    def send(self, message: Message) -> None:
        """Queue `message`. It goes out while we wait for the answer."""
        self._unsent += protocol.encode(message)

    def receive(self) -> Message:
        deadline = min(time.monotonic() + self._timeout, self._last_moment)
        while b"\n" not in (received := self._received.lstrip(b"\n")):
            if self._reports not in self._listening:
                raise self._lost(self._process.wait())
            if len(received) > _LONGEST_MESSAGE:
                break
            if (left := deadline - time.monotonic()) <= 0:
                raise ChildLostError(Fault("fatal", f"no answer within {self._timeout:g} s"))
            self._pulse()
            self._exchange(min(left, _TICK))
        line, _, self._received = received.partition(b"\n")
        try:
            message = protocol.decode(line)
        except ValueError:
            raise ChildLostError(Fault("fatal", "the driver garbled our messages")) from None
        if isinstance(message, protocol.Exit):
            raise self._lost(message.status)
        return message

    def _exchange(self, seconds: float) -> None:
        writing = [self._orders] if self._unsent else []
        readable, writable, _ = select.select(self._listening, writing, [], seconds)
        if writable:
            try:
                self._unsent = self._unsent[os.write(self._orders, self._unsent) :]
            except BrokenPipeError:
                self._unsent = b""
        for descriptor in readable:
            if not (chunk := os.read(descriptor, 1 << 16)):
                self._listening.remove(descriptor)
            elif descriptor == self._reports:
                self._received += chunk
            else:
                self._output_tail = (self._output_tail + chunk)[-_TAIL_BYTES:]

    def _lost(self, status: int) -> ChildLostError:
        names = {number.value: number.name for number in signal.Signals}
        reason = f"the process exited with status {status}"
        if status < 0:
            reason = f"the process died of {names.get(-status, f'signal {-status}')}"
        if last_words := self._output_tail.decode(errors="replace").strip().splitlines():
            reason += f", after printing: {last_words[-1][-300:]}"
        # These come from outside: a shutdown, an admin, or the kernel when memory runs out.
        outside = -status in (signal.SIGKILL, signal.SIGTERM, signal.SIGHUP)
        return ChildLostError(Fault("passing" if outside else "fatal", reason))
