"""The drivers that we know by name. This gives ids and narrows fingerprints; never a value."""

import os
from collections.abc import Mapping

_MESA = ("LP_", "MESA_", "GALLIUM_", "GALLIVM_", "AMD_DEBUG", "INTEL_DEBUG")

# A family's name, a part of its library's name, and the prefixes of the variables that it reads.
_FAMILIES = (
    ("pocl", "pocl", ("POCL_", "CUDA_VISIBLE_DEVICES")),
    ("clover", "MesaOpenCL", (*_MESA, "CLOVER_")),
    ("rusticl", "Rusticl", (*_MESA, "RUSTICL_")),
    ("oclgrind", "oclgrind", ("OCLGRIND_",)),
    ("intel", "intelocl", ("CL_CONFIG_",)),
    ("neo", "igdrcl", ("NEO_", "NEOReadDebugKeys", "IGC_", "ZE_", "OverrideDefault")),
    ("nvidia", "nvidia", ("CUDA_VISIBLE_", "CUDA_DEVICE_", "CUDA_MPS_", "NVIDIA_VISIBLE_")),
    (
        "amd",
        "amdocl",
        ("GPU_", "HSA_", "ROC_", "ROCR_", "HIP_VISIBLE_", "AMD_OCL_", "CUDA_VISIBLE_"),
    ),
)
_LOADING = ("OPENCL_LAYER", "LD_PRELOAD", "LD_LIBRARY_PATH")
_READ_BY_ALL = (*_LOADING, "CLVK_")
# Variables that hide devices, that enable them, and all that choose among them.
HIDING = (
    *(f"{prefix}_VISIBLE_DEVICES" for prefix in ("CUDA", "HIP", "ROCR")),
    "GPU_DEVICE_ORDINAL",
    "ZE_AFFINITY_MASK",
)
ENABLING = {"rusticl": "RUSTICL_ENABLE", "clover": "LP_CL"}
_SELECTING = (*HIDING, "NVIDIA_VISIBLE_DEVICES", "CUDA_DEVICE_ORDER", *ENABLING.values())
# These take effect through the loader or the dynamic linker, or are read by a library loaded late.
KNOWN = ("OPENCL_LAYERS", "LD_PRELOAD", "LD_LIBRARY_PATH", *_SELECTING)


def name_of(library: str) -> str:
    """A short name for the driver that outlasts its upgrades."""
    file = os.path.basename(library)
    known = (name for name, part, _ in _FAMILIES if part in file)
    return next(known, file.removeprefix("lib").partition(".")[0])


def is_known(library: str) -> bool:
    return any(name == name_of(library) for name, _, _ in _FAMILIES)


def read_by(library: str, environment: Mapping[str, str]) -> dict[str, str]:
    """A driver that we do not know may read any family's variables."""
    own = [prefixes for name, _, prefixes in _FAMILIES if name == name_of(library)]
    prefixes = sum(own or [prefixes for _, _, prefixes in _FAMILIES], _READ_BY_ALL)
    return {
        name: value
        for name, value in sorted(environment.items())
        if name.startswith(prefixes) and "CACHE" not in name
    }


def unknown(configured: Mapping[str, str]) -> dict[str, str]:
    """Variables that we know of no driver to read. One that is configured is meant for some."""
    known = read_by("", configured)
    return {k: v for k, v in sorted(configured.items()) if k not in known and "CACHE" not in k}


def meant_for(library: str, configured: Mapping[str, str]) -> dict[str, str]:
    return read_by(library, configured) | unknown(configured)


def behaviour(library: str, environment: Mapping[str, str]) -> dict[str, str]:
    """The variables that can change what the driver does with a device."""
    return {k: v for k, v in read_by(library, environment).items() if k not in _SELECTING}


def selection(library: str, environment: Mapping[str, str]) -> dict[str, str]:
    """The variables that only choose which devices the driver lists."""
    return {k: v for k, v in read_by(library, environment).items() if k in _SELECTING}


def compiler_settings(library: str, environment: Mapping[str, str]) -> dict[str, str]:
    """The variables that can change the code which the driver makes of a kernel."""
    return {k: v for k, v in behaviour(library, environment).items() if not k.startswith(_LOADING)}
