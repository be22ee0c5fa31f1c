"""Trouble on the host, for which no driver is to blame."""

import contextlib
import errno
import os
import resource
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from clinfo_plus.host import pocl

LEAST_MEMORY = 256 << 20
LEAST_DISK = 4 << 20
CACHE_VARIABLES = ("XDG_CACHE_HOME", "POCL_CACHE_DIR", "MESA_SHADER_CACHE_DIR", "CUDA_CACHE_PATH")
_LIMITS = {"ulimit -v": resource.RLIMIT_AS, "ulimit -d": resource.RLIMIT_DATA}
MEMBERSHIP, CONTROL_GROUPS = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")


class _Accounts(NamedTuple):
    """Where one version of control groups keeps a group's figures, its descendants included."""

    limits: tuple[str, ...]
    used: str
    cache: tuple[str, ...]  # in memory.stat
    unwritten: tuple[str, ...]  # the part of the cache that must reach the disk first


# By controller: version 2 names none. The cache is taken from the kernel's reclaim lists, because
# the counters named `file` and `cache` include tmpfs and shared memory, which cannot be dropped.
_ACCOUNTS = {
    "": _Accounts(
        ("memory.max", "memory.high"),  # above the second, the kernel stalls the group
        "memory.current",
        ("active_file", "inactive_file"),
        ("file_dirty", "file_writeback"),
    ),
    "memory": _Accounts(
        ("memory.limit_in_bytes",),
        "memory.usage_in_bytes",
        ("total_active_file", "total_inactive_file"),
        ("total_dirty", "total_writeback"),
    ),
}


def memory_limits() -> dict[str, int]:
    """Drivers reserve far more memory than they use, so any such limit can crash one."""
    found = {name: resource.getrlimit(limit)[0] for name, limit in _LIMITS.items()}
    return {name: size for name, size in found.items() if size != resource.RLIM_INFINITY}


def is_loaded() -> bool:
    """Whether other work keeps most of the host's cores busy."""
    return os.getloadavg()[0] > max((os.cpu_count() or 1) / 2, 1)


def available_memory() -> int:
    with open("/proc/meminfo") as file:
        sizes = {words[0]: int(words[1]) << 10 for words in map(str.split, file)}
    return sizes.get("MemAvailable:", sizes["MemFree:"])


def spare_memory() -> int:
    """What this process could still take, within the limits of its job or container."""
    return min([available_memory(), *_room_in_control_groups()])


def _room_in_control_groups() -> Iterator[int]:
    with contextlib.suppress(OSError, ValueError):
        for line in os.fsdecode(MEMBERSHIP.read_bytes()).splitlines():
            _, controller, name = line.split(":", 2)
            for group in (Path(name), *Path(name).parents) if controller in _ACCOUNTS else ():
                place = CONTROL_GROUPS / controller / group.relative_to("/")
                yield from _room_in(place, _ACCOUNTS[controller])


def _room_in(group: Path, accounts: _Accounts) -> Iterator[int]:
    """Under each limit that the group has. An absent one reads "max"."""
    for name in accounts.limits:
        with contextlib.suppress(OSError, ValueError):
            limit, used = (int((group / file).read_text()) for file in (name, accounts.used))
            held = max(used - _reclaimable(group, accounts), 0)
            yield max(limit - held, 0)


def _reclaimable(group: Path, accounts: _Accounts) -> int:
    """File cache counts as used, but the kernel drops it before it refuses memory."""
    try:
        lines = (group / "memory.stat").read_text().splitlines()
        sizes = {name: int(size) for name, size in map(str.split, lines)}
    except (OSError, ValueError):
        return 0
    cache = sum(sizes.get(name, 0) for name in accounts.cache)
    return max(cache - sum(sizes.get(name, 0) for name in accounts.unwritten), 0)


def shortage(environment: Mapping[str, str], *, disk: bool = True) -> str | None:
    """What the host lacks now, if that could make a build fail."""
    if available_memory() < LEAST_MEMORY:
        return "the host is short of memory"
    if any(room < LEAST_MEMORY for room in _room_in_control_groups()):
        return "the job or container is near its memory limit"
    for place in (*caches(environment), environment.get("TMPDIR") or "/tmp"):
        if disk and _is_full(place):
            return f"there is no room for the driver's files in {place}"
    return None


def with_room(environment: Mapping[str, str]) -> dict[str, str]:
    """The environment, with the drivers' caches in a temporary folder if their own is of no use.

    Otherwise a full or read-only disk would excuse a dead card, or fail a sound one.
    """
    found, usual = dict(environment), environment.get("TMPDIR") or "/tmp"
    roomy = (p for p in (usual, "/dev/shm", "/run") if os.access(p, os.W_OK) and not _is_full(p))
    if scratch := next(roomy, None):
        found |= {} if scratch == usual else {"TMPDIR": scratch}
        if not pocl.has_usable_cache(found) or any(map(_is_full, caches(found))):
            found |= dict.fromkeys(("TMPDIR", *CACHE_VARIABLES), scratch)
    return found


def caches(environment: Mapping[str, str]) -> tuple[str, str]:
    """Where most drivers keep compiled kernels, and where PoCL does."""
    usual = environment.get("XDG_CACHE_HOME") or f"{environment.get('HOME', '/tmp')}/.cache"
    return usual, pocl.cache_directory(environment)


def cause_of_crash(environment: Mapping[str, str], *, disk: bool = True) -> str | None:
    """Anything about the host that could crash or hang a healthy driver."""
    for name, size in memory_limits().items():
        return f"memory is limited by {name} {size >> 10}"
    lack = shortage(environment, disk=disk)
    return lack or (None if _can_start_threads() else "no more threads may start")


def _is_full(place: str) -> bool:
    """Writing is the only test that also sees a quota."""
    import tempfile

    while not os.path.isdir(place := os.path.abspath(place)):
        place = os.path.dirname(place)
    try:
        with tempfile.TemporaryFile(dir=place) as file:
            os.posix_fallocate(file.fileno(), 0, LEAST_DISK)
    except OSError as error:
        return error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
    return False


def _can_start_threads() -> bool:
    """As many as a CPU's driver would: one for each core, and a few more."""
    import threading

    release = threading.Event()
    try:
        for _ in range(len(os.sched_getaffinity(0)) + 8):
            threading.Thread(target=release.wait).start()
    except RuntimeError:
        return False
    finally:
        release.set()
    return True
