"""Which of its devices each driver lists, by its variables. This follows the drivers' sources.

NVIDIA's is from the CUDA manual. AMD's is from ROCr's amd_filter_device.cpp and CLR's
rocdevice.cpp. Intel's is from execution_environment.cpp, and rusticl's from pipe/device.rs.
"""

import os


def _in_order(value, devices, id_of):
    """The first item that names no device, or names one again, ends the list."""
    found = []
    for item in value.split(","):
        named = [d for n, d in enumerate(devices) if item == str(n)]
        named = named or [d for d in devices if len(item) > 4 and id_of(d).startswith(item)]
        if len(named) != 1 or named[0] in found:
            break
        found += named
    return found


def cuda(devices, environment):
    value = environment.get("CUDA_VISIBLE_DEVICES")
    return devices if value is None else _in_order(value, devices, lambda d: f"GPU-{d.uuid}")


def unique_id(device):
    return 0xAB00 + int(device.pci_address[5:7], 16)


def _rocm(devices, environment, second):
    def id_of(device):
        return f"GPU-{unique_id(device):016x}"

    if "ROCR_VISIBLE_DEVICES" in environment:
        devices = _in_order(environment["ROCR_VISIBLE_DEVICES"], devices, id_of)
    return _in_order(second, devices, id_of) if second else devices


def rocm(devices, environment):
    return _rocm(devices, environment, environment.get("GPU_DEVICE_ORDINAL"))


def hip(devices, environment):
    second = environment.get("HIP_VISIBLE_DEVICES") or environment.get("CUDA_VISIBLE_DEVICES")
    return _rocm(devices, environment, second)


def neo(devices, environment):
    mask = environment.get("ZE_AFFINITY_MASK")
    return [d for n, d in enumerate(devices) if not mask or str(n) in mask.split(",")]


def rusticl(devices, environment):
    """Only for radeonsi."""
    name, _, indexes = environment.get("RUSTICL_ENABLE", "").partition(":")
    enabled = devices if "radeonsi" in name.split(",") else []
    return [d for n, d in enumerate(enabled) if not indexes or str(n) in indexes.split(",")]


_BY_LIBRARY = {"libnvidia-opencl.so.1": cuda, "libamdocl64.so": rocm, "libigdrcl.so": neo}


def listed(library, devices, environment):
    choose = _BY_LIBRARY.get(os.path.basename(library), lambda devices, environment: devices)
    if "Rusticl" in library and all(d.reported.get("vendor_id") == 0x1002 for d in devices):
        choose = rusticl
    return [d._replace(position=n) for n, d in enumerate(choose([*devices], environment))]
