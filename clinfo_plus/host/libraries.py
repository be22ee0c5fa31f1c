"""Finding and stamping shared libraries without loading them."""

import functools
import os
import re
import struct
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path

ABSENT = "absent"
LOADER = "libOpenCL.so.1"
CACHE = Path("/etc/ld.so.cache")
# For a system that has no ld.so.cache.
USUAL = f"/usr/lib/{os.uname().machine}-linux-gnu", "/usr/lib64", "/usr/lib"
_CACHE_START, _CACHE_HEAD_BYTES = b"glibc-ld.so.cache1.1", 48
_CACHE_ENTRY = struct.Struct("=4xII4xQ")  # the offsets of a name and a path, and what CPU it needs
_TOKEN = r"\$(?:(LIB|PLATFORM|ORIGIN)\b|\{(LIB|PLATFORM|ORIGIN)\})"


def resolve(name: str, first: Iterable[str] = ()) -> str | None:
    """The file that dlopen would take for `name`, looking in the directories `first` first."""
    if "/" in name:
        return os.path.abspath(path) if os.path.isfile(path := expanded(name)) else None
    # The cache holds only sonames, and PoCL registers its full file name.
    candidates = [
        *(os.path.abspath(os.path.join(expanded(folder), name)) for folder in first if folder),
        *_cached(name),
        *(os.path.join(folder, name) for folder in (_folder_of("libc.so.6"), *USUAL) if folder),
    ]
    return next((path for path in candidates if os.path.isfile(path) and not foreign(path)), None)


def search_path(environment: Mapping[str, str]) -> list[str]:
    """In LD_LIBRARY_PATH, an empty item is the working directory."""
    value = environment.get("LD_LIBRARY_PATH", "")
    return [item or "." for item in re.split("[:;]", value)] if value else []


def loader(environment: Mapping[str, str]) -> str | None:
    """The ICD loader that a C program gets."""
    return resolve(LOADER, search_path(environment))


def expanded(path: str) -> str:
    """With the dynamic linker's own variables filled in, as they are for the ICD loader."""
    if "$" not in path:
        return path
    values = {
        "LIB": (_folder_of("libc.so.6") or "lib").removeprefix("/usr").lstrip("/"),
        "PLATFORM": os.uname().machine,
        "ORIGIN": _folder_of(LOADER),
    }
    return re.sub(_TOKEN, lambda found: values[found[1] or found[2]] or found[0], path)


def _folder_of(name: str) -> str:
    return next((os.path.dirname(path) for path in _cached(name) if not foreign(path)), "")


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


def _cached(name: str) -> list[str]:
    """In the linker's order. A copy for a newer CPU is another build of the same library."""
    entries, content = _cache(stamp(str(CACHE)))
    wanted = os.fsencode(name) + b"\0"
    paths = (at for key, at, needs in entries if not needs and content.startswith(wanted, key))
    return [os.fsdecode(content[at : content.find(b"\0", at)]) for at in paths]


@functools.lru_cache(1)
def _cache(state: str) -> tuple[list[tuple[int, ...]], bytes]:
    """Its table of entries, and the bytes that their offsets refer to."""
    whole = b"" if state == ABSENT else CACHE.read_bytes()
    # A table in an older format may come first.
    content = b"".join(whole.partition(_CACHE_START)[1:])
    count = int.from_bytes(content[len(_CACHE_START) :][:4], sys.byteorder)
    table = content[_CACHE_HEAD_BYTES:]
    size = min(count, len(table) // _CACHE_ENTRY.size) * _CACHE_ENTRY.size
    return [*_CACHE_ENTRY.iter_unpack(table[:size])], content
