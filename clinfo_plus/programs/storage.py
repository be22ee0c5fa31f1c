"""Where `run` keeps its vendors folders, and what it has learned."""

import contextlib
import json
import os
import stat
import time
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from clinfo_plus.errors import Error
from clinfo_plus.host import hardware, libraries, paths, vendors
from clinfo_plus.profile import files
from clinfo_plus.version import VERSION

_VENDORS = "vendors-"
LONGEST_SECONDS = 7 * 24 * 3600


def own_profile() -> Path | None:
    """Under sudo the home may still be the user's, and root must leave no files there."""
    if not (profile := paths.user_profile()):
        return None
    nearest = next(filter(os.path.exists, profile.parents))
    return profile if os.geteuid() != 0 or os.stat(nearest).st_uid == 0 else None


def places() -> Iterator[Path]:
    """The user's state folder, then one for an account whose home is absent, full or read-only.

    What is in them decides which libraries a program loads, so no other account may own them.
    """
    profile = own_profile()
    spare = Path(os.environ.get("TMPDIR") or "/tmp").absolute() / f"clinfo-plus-{os.geteuid()}"
    for place in [profile.parent / "run", spare] if profile else [spare]:
        try:
            place.mkdir(0o755, parents=True, exist_ok=True)
            status = place.lstat()
        except OSError:
            continue
        if stat.S_ISDIR(status.st_mode) and status.st_uid == os.geteuid():
            yield place


def vendors_folder(names: Sequence[str]) -> Path:
    """One that shows those libraries. It is named after them, so it never changes."""
    trouble = "this account has no folder of its own"
    for place in places():
        folder = place / f"{_VENDORS}{files.digest([*names])}"
        try:
            if not vendors.holds(folder, names):
                vendors.replace(folder, names)
            return folder
        except OSError as error:
            trouble = f"cannot write in {place}: {error.strerror}"
    raise Error(f"{trouble}. Set XDG_STATE_HOME to a folder that you can write.")


def is_ours(folder: str) -> bool:
    return os.path.basename(folder.rstrip("/")).startswith(_VENDORS) and "clinfo-plus" in folder


class Remembered(NamedTuple):
    value: Any
    until: float
    files: Mapping[str, str]  # the libraries that it rests on, with their stamps


class Memory:
    """Plain data, each item until its time, the next boot, or a change in one of its libraries."""

    def __init__(self) -> None:
        self._place = next(places(), None)

    def path(self, key: str, suffix: str = ".json") -> Path | None:
        name = files.digest(VERSION, hardware.boot_id(), key)
        return self._place and self._place / f"{name}{suffix}"

    def get(self, key: str) -> Remembered | None:
        with contextlib.suppress(OSError, ValueError, TypeError, AttributeError):
            if path := self.path(key):
                found = Remembered(*json.loads(files.read(path)))
                if time.time() < found.until and not libraries.changed(found.files):
                    return found
        return None

    def put(self, key: str, item: Remembered) -> None:
        """Forgetting only costs time."""
        with contextlib.suppress(OSError):
            if path := self.path(key):
                files.write(path, json.dumps(item, default=dict).encode(), 0o600, locked=False)
                for old in path.parent.glob("*.json"):
                    if old.stat().st_mtime < time.time() - LONGEST_SECONDS:
                        old.unlink()
