"""What can go wrong, each with the exit code that the command line gives it."""

from collections.abc import Iterable


class Error(Exception):
    """The base of every error that clinfo-plus raises on purpose."""

    exit_code = 1


class DeviceError(Error):
    """There is no device, or the one asked for is not valid."""


class InputError(Error):
    """An argument, the configuration or a profile file is unusable."""

    exit_code = 2


class NoProfileError(Error):
    """No profile has been written yet."""

    exit_code = 3


class StaleProfileError(Error):
    """The profile no longer describes this machine."""

    exit_code = 4


class NotFoundError(Error, LookupError):
    """There is no such device or key, or the value is null."""

    exit_code = 5


class LockedError(Error):
    """Another probe holds the lock."""

    exit_code = 6


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """A sentence that offers the nearest spellings, or all choices when none is near."""
    import difflib

    known = list(choices)
    near = [choice for choice in known if choice.startswith(f"{word.lower()}.")][:6]
    near = near or difflib.get_close_matches(word.lower(), known)
    near = near or [choice for choice in known if word and word.lower() in choice][:6]
    return f"Did you mean {' or '.join(near)}?" if near else f"Choose from: {', '.join(known)}."
