"""The variables for a program. While nothing has changed, they come from memory.

Working them out needs the configuration, the cards' logs and the probes' declarations, whose
imports alone would double the time that `run` takes.
"""

import contextlib
import os
import sys
from collections.abc import Callable
from contextlib import AbstractContextManager

from clinfo_plus.host import config, discovery, families, fingerprint, hardware, libraries, paths
from clinfo_plus.host.watcher import Watcher
from clinfo_plus.profile import files
from clinfo_plus.profile.store import Store
from clinfo_plus.programs import storage
from clinfo_plus.programs.setup import Setup, Wish, additions, as_data

# Besides the drivers' own, the variables that bear on the answer.
_RELEVANT = ("OCL_ICD_", "OPENCL_", "CONDA_PREFIX", "VIRTUAL_ENV", "HOME", "PATH", "POCL_CACHE")


def setup(wish: Wish, watching: Callable[[], AbstractContextManager[Watcher]]) -> Setup:
    """`watching` is called only if there is work to follow."""
    memory, key = storage.Memory(), _key(wish)
    if known := memory.get(key):
        with contextlib.suppress(TypeError, LookupError, AttributeError):
            drivers, found = known.value[0], Setup(*known.value[1:])
            environment = {**os.environ, **additions(found.configured, os.environ)}
            if drivers == as_data(discovery.discover(environment)):
                return found
    from clinfo_plus.programs import planning

    with watching() as watcher:
        return planning.remembered(wish, memory, key, watcher)


def _key(wish: Wish) -> str:
    """All that the answer depends on, but for the drivers, which it lists itself."""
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
