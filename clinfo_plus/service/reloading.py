"""Reading the configuration while someone may be saving it."""

import contextlib
import os
import time
from collections.abc import Callable

from clinfo_plus.errors import Error
from clinfo_plus.host import config, libraries, paths
from clinfo_plus.host.config import Config

# An editor empties a file or moves it away, and then writes it. A shell's > empties it at once, and
# the command that fills it may take its time.
SETTLE_SECONDS, EMPTY_SECONDS = 1, 30


def settled(argument: str | None, last: Config | None, sleep: Callable[[float], None]) -> Config:
    """The configuration, once its files have been left alone for a moment.

    A half-saved file can be good YAML that lacks a limit or a `skip`. With no `last` configuration
    to go on with, an empty file is taken for what it is.
    """
    while True:
        before = _stamps(argument)
        with contextlib.suppress(Error):
            if last and config.load(argument) == last:
                return last
        wait = _time_to_settle(argument, patient=last is not None)
        deadline = time.monotonic() + wait
        while time.monotonic() < deadline and _stamps(argument) == before:
            sleep(min(wait, 0.1))
        try:
            found = config.load(argument)
        except Error:
            if _stamps(argument) == before:
                raise
        else:
            if _stamps(argument) == before:
                return found


def _stamps(argument: str | None) -> dict[str, str]:
    return libraries.stamps(str(path.absolute()) for path in config.sources(argument))


def _time_to_settle(argument: str | None, *, patient: bool) -> float:
    """A file that has just been moved away shows only in the time of its folder."""
    named = paths.named_config(argument)
    mains = [named] if named else filter(None, (paths.SYSTEM_CONFIG, paths.user_config()))
    folders = [folder for main in mains for folder in (main.parent, main.parent / "conf.d")]
    waits = [0.0]
    for path in (*config.sources(argument), *folders):
        with contextlib.suppress(OSError):
            status = os.stat(path)
            empty = patient and not status.st_size and path not in folders
            needed = EMPTY_SECONDS if empty else SETTLE_SECONDS
            waits.append(needed - max(time.time() - status.st_ctime, 0))
    return max(waits)
