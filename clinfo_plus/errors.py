"""What can go wrong, each with the exit code that the command line gives it."""

from collections.abc import Iterable

_FEW = 30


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
    """A sentence that offers the nearest spellings. If none is near, a short list is given."""
    import difflib

    known, word = list(choices), word.lower()
    near = [choice for choice in known if choice.startswith(f"{word}.")][:6]
    near = near or [choice for choice in known if choice.endswith(f".{word}")][:6]
    near = near or difflib.get_close_matches(word, known)
    near = near or [choice for choice in known if word and word in choice][:6]
    if not near and len(known) <= _FEW:
        return f"Choose from: {', '.join(known)}."
    return f"Did you mean {' or '.join(near or difflib.get_close_matches(word, known, cutoff=0))}?"
