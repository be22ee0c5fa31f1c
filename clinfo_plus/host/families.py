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
    ("neo", "igdrcl", ("NEO", "IGC_", "ZE_", "OverrideDefault")),
    ("nvidia", "nvidia", ("CUDA_VISIBLE_", "CUDA_DEVICE_", "CUDA_MPS_", "NVIDIA_VISIBLE_")),
    (
        "amd",
        "amdocl",
        ("GPU_", "HSA_", "ROC_", "ROCR_", "HIP_VISIBLE_", "AMD_OCL_", "CUDA_VISIBLE_"),
    ),
)
_READ_BY_ALL = ("OPENCL_LAYER", "LD_PRELOAD", "LD_LIBRARY_PATH", "CLVK_")


def name_of(library: str) -> str:
    """A short name for the driver that outlasts its upgrades."""
    file = os.path.basename(library)
    known = (name for name, part, _ in _FAMILIES if part in file)
    return next(known, file.removeprefix("lib").partition(".")[0])


def relevant(library: str, environment: Mapping[str, str]) -> dict[str, str]:
    """The variables that can change what the driver does. A stranger may read any family's."""
    own = [prefixes for name, _, prefixes in _FAMILIES if name == name_of(library)]
    prefixes = sum(own or [prefixes for _, _, prefixes in _FAMILIES], _READ_BY_ALL)
    return {
        name: value
        for name, value in sorted(environment.items())
        if name.startswith(prefixes) and "CACHE" not in name
    }


def compiler_settings(library: str, environment: Mapping[str, str]) -> dict[str, str]:
    """The variables that can change the code which the driver makes of a kernel."""
    settings = relevant(library, environment).items()
    return {k: v for k, v in settings if not k.startswith(_READ_BY_ALL[:3]) and "VISIBLE" not in k}
