"""Reading files within a limit, writing them whole, and digests."""

import contextlib
import hashlib
import os
import stat
from collections.abc import Iterator
from pathlib import Path

MAX_BYTES = 4 << 20


def read(path: Path, limit: int = MAX_BYTES) -> bytes:
    """The content of `path`. One that passes `limit` raises ValueError before it is all read."""
    with open(path, "rb") as file:
        content = file.read(limit + 1)
    if len(content) > limit:
        raise ValueError(f"it is larger than the limit of {limit >> 20} MiB")
    return content


def start(path: Path) -> bytes:
    """Enough of a plain file to tell what it is, or nothing."""
    with contextlib.suppress(OSError):
        if path.is_file():
            with open(path, "rb") as file:
                return file.read(4096)
    return b""


def write(path: Path, content: bytes) -> None:
    """Replace `path` with a world-readable file, so that even a power cut leaves old or new."""
    with drafted(path, content) as draft:
        draft.replace(path)
    sync_directory(path.parent)


@contextlib.contextmanager
def drafted(path: Path, content: bytes) -> Iterator[Path]:
    """A synced file beside `path`, for the caller to rename.

    The caller holds the profile's lock. That lets the draft have a fixed name, so the next write
    clears away one that a killed process left.
    """
    draft = path.with_name(f".{path.name}.new")
    try:
        draft.unlink(missing_ok=True)
        with open(draft, "xb") as file:
            os.fchmod(file.fileno(), 0o644)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        yield draft
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        if os.path.lexists(draft):
            draft.unlink()


def set_aside(path: Path, why: str) -> Path:
    """Move a file to a name that nothing else has."""
    number = 1
    while (target := path.with_name(f"{path.name}.{why}-{number}")).exists():
        number += 1
    return path.rename(target)


def sync_directory(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY | os.O_DIRECTORY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def make_directory(path: Path) -> None:
    """Create `path` and its parents so that any account can reach the files in it."""
    if not path.is_dir():
        make_directory(path.parent)
        path.mkdir(exist_ok=True)
        path.chmod(stat.S_IMODE(path.stat().st_mode) | 0o055)
        sync_directory(path.parent)


def digest(*parts: object) -> str:
    """A short one-way digest of bytes, or of values whose repr is stable."""
    state = hashlib.blake2b(digest_size=8)
    for part in parts:
        state.update(part if isinstance(part, bytes) else repr(part).encode())
    return state.hexdigest()


def is_stream(path: str | os.PathLike[str]) -> bool:
    """Whether a name, such as /dev/stdout, stands for whatever a descriptor leads to."""
    absolute = os.path.abspath(path)
    return absolute.startswith(("/dev/std", "/dev/fd/")) or (
        absolute.startswith("/proc/") and "/fd/" in absolute
    )
