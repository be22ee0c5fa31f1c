"""Whether another account holds a lock, as an unprivileged one can tell."""

import contextlib
import os
from pathlib import Path

DPKG = ("/var/lib/dpkg/lock", "/var/lib/dpkg/lock-frontend")


def is_held(lock: str | Path) -> bool:
    """Only its owner may open the file, but the kernel shows everyone which inodes are locked.

    Device numbers are not compared, because btrfs and overlayfs give two for one file.
    """
    with contextlib.suppress(OSError):
        return f":{os.stat(lock).st_ino} 0 EOF" in Path("/proc/locks").read_text()
    return False


def dpkg_is_running() -> bool:
    return any(map(is_held, DPKG))
