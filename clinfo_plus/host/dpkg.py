"""Whether packages are being installed, as an unprivileged account can tell."""

import contextlib
import os
from pathlib import Path

LOCKS = ("/var/lib/dpkg/lock", "/var/lib/dpkg/lock-frontend")


def is_running() -> bool:
    """Only root may open dpkg's locks, but the kernel shows everyone which inodes are locked.

    Device numbers are not compared, because btrfs and overlayfs give two for one file.
    """
    held = Path("/proc/locks").read_text()
    for lock in LOCKS:
        with contextlib.suppress(OSError):
            if f":{os.stat(lock).st_ino} 0 EOF" in held:
                return True
    return False
