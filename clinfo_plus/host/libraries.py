"""Finding and stamping shared libraries without loading them."""

import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path

ABSENT = "absent"
# For a system that has no ld.so.cache.
_USUAL = f"/usr/lib/{os.uname().machine}-linux-gnu", "/usr/lib64", "/usr/lib"


def resolve(name: str, first: Iterable[str] = ()) -> str | None:
    """The file that dlopen would take for `name`, looking in the directories `first` first."""
    if "/" in name:
        return os.path.abspath(name) if os.path.isfile(name) else None
    cached = _cached_paths()
    # The cache holds only sonames, and PoCL registers its full file name. libc's directory is
    # the one that the dynamic linker searches by default.
    defaults = [os.path.dirname(path) for path in _named("libc.so.6", cached)]
    candidates = [
        *(os.path.abspath(os.path.join(directory, name)) for directory in first if directory),
        *_named(name, cached),
        *(os.path.join(directory, name) for directory in (*defaults, *_USUAL)),
    ]
    return next((path for path in candidates if os.path.isfile(path) and not foreign(path)), None)


def foreign(path: str) -> bool:
    """Whether `path` is built for another processor, as i386 libraries beside amd64's are."""
    theirs, ours = _header(path), _header("/proc/self/exe")
    return theirs.startswith(b"\x7fELF") and (theirs[4:6], theirs[18:]) != (ours[4:6], ours[18:])


def stamp(name: str) -> str:
    """What changes when a library is replaced. A bare name is sought where the system looks."""
    try:
        status = os.stat(name if "/" in name else resolve(name) or "")
    except (FileNotFoundError, NotADirectoryError):
        return ABSENT
    return f"{status.st_size} bytes, {status.st_mtime_ns}"


def stamps(names: Iterable[str]) -> dict[str, str]:
    return {name: stamp(name) for name in sorted(names) if not _hidden(name)}


def changed(recorded: Mapping[str, str]) -> str | None:
    """The first recorded library that is no longer as it was."""
    return next((n for n, was in recorded.items() if not _hidden(n) and stamp(n) != was), None)


def _hidden(name: str) -> bool:
    """Whether this account may not look. That is no sign of a change."""
    try:
        os.stat(name)
    except OSError as error:
        return not isinstance(error, FileNotFoundError | NotADirectoryError)
    return False


def _header(path: str) -> bytes:
    try:
        with open(path, "rb") as file:
            return file.read(20)
    except OSError:
        return b""


def _cached_paths() -> bytes:
    cache = Path("/etc/ld.so.cache")
    return cache.read_bytes() if cache.exists() else b""


def _named(name: str, cache: bytes) -> list[str]:
    ends = (match.end() - 1 for match in re.finditer(re.escape(os.fsencode(f"/{name}\0")), cache))
    return [os.fsdecode(cache[cache.rfind(b"\0", 0, end) + 1 : end]) for end in ends]
