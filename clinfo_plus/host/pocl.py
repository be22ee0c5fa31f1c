"""What PoCL needs from its host. Without these it lists no device, or computes wrongly."""

import os
from collections.abc import Mapping


def has_linker(environment: Mapping[str, str]) -> bool:
    directories = environment.get("PATH", "").split(":")
    return any(os.access(f"{directory}/ld", os.X_OK) for directory in directories if directory)


def cache_directory(environment: Mapping[str, str]) -> str:
    caches = environment.get("XDG_CACHE_HOME") or f"{environment.get('HOME', '/tmp')}/.cache"
    return environment.get("POCL_CACHE_DIR") or f"{caches}/pocl"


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
