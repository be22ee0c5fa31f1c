"""What a caller of `run` wishes, and the variables that grant it."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from clinfo_plus.host.discovery import Registration
from clinfo_plus.host.shell import Changes
from clinfo_plus.programs import storage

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


def as_data(drivers: Sequence[Registration]) -> list[list[str | None]]:
    """As a setup that is remembered records them."""
    return [[found.library, found.path] for found in drivers]
