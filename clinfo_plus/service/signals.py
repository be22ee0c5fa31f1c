"""What a daemon hears from outside, and tells systemd."""

import contextlib
import os
import select
import signal
import socket


class Signals(contextlib.ExitStack):
    """While it is entered, signals only set these flags and cut `sleep` short."""

    stop = False
    reload = False

    def __enter__(self) -> "Signals":
        self._wake, waker = os.pipe2(os.O_NONBLOCK | os.O_CLOEXEC)
        self.callback(os.close, self._wake)
        self.callback(os.close, waker)
        self.callback(signal.set_wakeup_fd, signal.set_wakeup_fd(waker, warn_on_full_buffer=False))
        for number in (signal.SIGHUP, signal.SIGINT, signal.SIGTERM):
            self.callback(signal.signal, number, signal.signal(number, self._hear))
        return self

    def _hear(self, number: int, _frame: object) -> None:
        if number == signal.SIGHUP:
            self.reload = True
        else:
            self.stop = True

    def sleep(self, seconds: float) -> None:
        if select.select([self._wake], [], [], seconds)[0]:
            os.read(self._wake, 4096)


def announce_ready() -> None:
    """systemd holds back a reload until it hears this; an earlier SIGHUP would be fatal."""
    if address := os.environ.pop("NOTIFY_SOCKET", None):
        with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as manager:
            manager.sendto(b"READY=1", "\0" + address[1:] if address[0] == "@" else address)
