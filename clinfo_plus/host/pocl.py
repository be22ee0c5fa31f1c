"""What PoCL needs from its host. Without these it lists no device, or computes wrongly."""

import glob
import itertools
import os
from collections.abc import Mapping

from clinfo_plus.host import libraries

# Its cache names a program's folder by a hash, written in the letters A to P.
_KERNELS = ("[A-P][A-P]/*/program.bc", "[A-P][A-P]/*/*/*/*.so")


def has_linker(environment: Mapping[str, str]) -> bool:
    directories = environment.get("PATH", "").split(":")
    return any(os.access(f"{directory}/ld", os.X_OK) for directory in directories if directory)


def cache_directory(environment: Mapping[str, str]) -> str:
    caches = environment.get("XDG_CACHE_HOME") or f"{environment.get('HOME', '/tmp')}/.cache"
    return environment.get("POCL_CACHE_DIR") or f"{caches}/pocl"


def damage(environment: Mapping[str, str]) -> str | None:
    """A crash of the machine can leave a compiled kernel empty, and PoCL never builds it again."""
    cache = cache_directory(environment)
    empty = (
        libraries.stamp(path).startswith("0 ")
        for folder, name in itertools.product((cache, f"{cache}/kcache"), _KERNELS)
        for path in glob.iglob(f"{glob.escape(folder)}/{name}")
    )
    return f"PoCL's cache, {cache}, has empty files, as after a crash" if any(empty) else None


def clearing(environment: Mapping[str, str]) -> str:
    """The command for that. POCL_CACHE_DIR may hold other things too."""
    import shlex

    kernels = " -o ".join(f"-path '*/{name}'" for name in _KERNELS)
    folder = shlex.quote(cache_directory(environment))
    return rf"Run: find {folder} \( {kernels} \) -empty -delete"


def has_usable_cache(environment: Mapping[str, str]) -> bool:
    """Whether the cache can be made and written, and the kernels in it run."""
    path = os.path.abspath(cache_directory(environment))
    while not os.path.lexists(path):
        path = os.path.dirname(path)
    return (
        os.path.isdir(path)
        and os.access(path, os.W_OK | os.X_OK)
        and not os.statvfs(path).f_flag & os.ST_NOEXEC
    )
