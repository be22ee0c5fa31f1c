"""The variables for a program. While nothing has changed, they come from memory.

Working them out needs the configuration, the cards' logs and the probes' declarations, whose
imports alone would double the time that `run` takes.
"""

import contextlib
import os
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from typing import NamedTuple

from clinfo_plus.host import config, families, fingerprint, hardware, libraries, paths
from clinfo_plus.host.shell import Changes
from clinfo_plus.host.watcher import Watcher
from clinfo_plus.profile import files
from clinfo_plus.profile.store import Store
from clinfo_plus.programs import storage

# Besides the drivers' own, the variables that bear on the answer.
_RELEVANT = ("OCL_ICD_", "OPENCL_", "CONDA_PREFIX", "VIRTUAL_ENV", "HOME", "PATH", "POCL_CACHE")
_LISTS = ("PATH", "LD_LIBRARY_PATH", "LD_PRELOAD", "OPENCL_LAYERS")


class Wish(NamedTuple):
    profile: str | None
    configuration: str | None
    device: str | None
    all: bool


class Setup(NamedTuple):
    libraries: Sequence[str]  # in the order that a program gets them
    configured: Mapping[str, str]
    masks: Mapping[str, str]
    notes: Sequence[str]  # where the program does not get what its user would expect

    def changes(self, environment: Mapping[str, str]) -> Changes:
        return {
            **additions(self.configured, environment),
            **self.masks,
            # CUDA's loader and ROCm's join this and a file's name with nothing between.
            "OCL_ICD_VENDORS": f"{storage.vendors_folder(self.libraries)}/",
            # Or ocl-icd would put the platform with the most GPUs first.
            "OCL_ICD_PLATFORM_SORT": "none",
            "OCL_ICD_FILENAMES": None,
            "OCL_ICD_DEFAULT_PLATFORM": None,
        }


def additions(configured: Mapping[str, str], environment: Mapping[str, str]) -> dict[str, str]:
    """The caller's own value wins, since it may be a job's share of the cards. Lists are joined."""
    found = {name: value for name, value in configured.items() if name not in environment}
    for name in (name for name in _LISTS if name in configured and name in environment):
        items = ":".join(filter(None, (environment[name], configured[name]))).split(":")
        found[name] = ":".join(dict.fromkeys(items))
    return found


def setup(wish: Wish, watching: Callable[[], AbstractContextManager[Watcher]]) -> Setup:
    """`watching` is called only if there is work to follow."""
    memory, key = storage.Memory(), _key(wish)
    if known := memory.get(key):
        with contextlib.suppress(TypeError, ValueError):
            registries, *fields = known.value
            if registries == fingerprint.machine(registries).registries:
                return Setup(*fields)
    from clinfo_plus.programs import planning

    with watching() as watcher:
        return planning.remembered(wish, memory, key, watcher)


def _key(wish: Wish) -> str:
    """All that the answer depends on, but for the .icd files and libraries that it lists itself."""
    variables = {k: v for k, v in sorted(os.environ.items()) if k.startswith(_RELEVANT)}
    named = paths.named_profile(wish.profile)
    stores = [Store(p) for p in (named or paths.SYSTEM_PROFILE, paths.user_profile()) if p]
    watched = [libraries.CACHE, *config.sources(wish.configuration), *(s.path for s in stores)]
    return files.digest(
        (wish.device, wish.all, sys.prefix, variables, families.read_by("", os.environ)),
        (fingerprint.machine([]), hardware.nodes()),
        libraries.stamps(map(os.path.abspath, watched)),
        [_names(store.beside(suffix)) for store in stores for suffix in (".cards", ".markers")],
    )


def _names(folder: os.PathLike[str]) -> list[str]:
    """A log's files are written once, so their names tell whether it has changed."""
    found = (name for _, _, names in os.walk(folder) for name in names)
    return sorted(name for name in found if name.endswith((".jsonl", ".log")))
