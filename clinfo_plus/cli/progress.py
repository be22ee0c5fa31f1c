"""A probe's progress, on stderr."""

import contextlib
import signal
import sys
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from clinfo_plus.cli import output
from clinfo_plus.formats.text import printable
from clinfo_plus.host.watcher import Watcher

if TYPE_CHECKING:
    from rich.progress import Progress


class _Terminal(Watcher):
    """Draws a bar, but only on a terminal and only once there is work to show."""

    def __init__(
        self, cleanup: contextlib.ExitStack, verbose: bool, idle: Callable[[], object]
    ) -> None:
        self._cleanup, self._verbose, self._idle = cleanup, verbose, idle
        self._bar: Progress | None = None

    def note(self, text: str) -> None:
        output.complain(text)

    def detail(self, text: str) -> None:
        for line in text.splitlines() if self._verbose else ():
            output.complain(f"| {line}")

    def pulse(self) -> None:
        self._idle()

    def step(self, subject: str, title: str, progress: float) -> None:
        if sys.stderr.isatty():
            bar = self._bar = self._bar or self._cleanup.enter_context(_new_bar())
            description = printable(f"{subject}: {title}")
            bar.update(bar.task_ids[0], description=description, completed=progress)


def _new_bar() -> "Progress":
    from rich import progress
    from rich.console import Console

    bar = progress.Progress(
        progress.BarColumn(20),
        progress.TimeElapsedColumn(),
        progress.TextColumn("{task.description}", markup=False),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
        # Drawing competes with the CPU devices that are being timed.
        refresh_per_second=2,
    )
    bar.add_task("", total=1)
    return bar


@contextlib.contextmanager
def watching(verbose: bool, idle: Callable[[], object] = lambda: None) -> Iterator[Watcher]:
    """A watcher for the terminal. Meanwhile, being told to stop unwinds as Ctrl-C does.

    `idle` is called, from any thread, whenever we wait.
    """
    with contextlib.ExitStack() as cleanup:
        for number in (signal.SIGTERM, signal.SIGHUP):
            if signal.getsignal(number) is signal.SIG_DFL:
                signal.signal(number, lambda received, _: sys.exit(128 + received))
                cleanup.callback(signal.signal, number, signal.SIG_DFL)
        yield _Terminal(cleanup, verbose, idle)
