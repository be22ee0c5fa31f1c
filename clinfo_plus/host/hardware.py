"""The machine's processors, from what the kernel already knows.

Only attributes that sysfs caches are read. A PCI device's `config`, or opening its node, would
wake a sleeping GPU.
"""

import glob
import os

SYS = "/sys"
DEV = "/dev"
PROC = "/proc"
MACHINE_ID = "/etc/machine-id"

# PCI classes: display controllers, co-processors and processing accelerators.
_CLASSES = ("0x03", "0x0b40", "0x12")
# An NPU's node, under /dev/accel, is often closed to users, and no OpenCL driver needs it.
_NODES = ("dri/renderD*", "kfd", "nvidia[0-9]*", "nvidiactl", "nvidia-uvm", "mali*", "dxg")
_MODEL_LINES = ("model name", "CPU implementer", "CPU part", "cpu", "isa")


def read_line(path: str) -> str:
    """The first line of a kernel attribute, or nothing where the kernel has none."""
    try:
        with open(path, errors="replace") as file:
            return file.readline().strip()
    except OSError:
        return ""


def processor() -> str:
    model = []
    with open("/proc/cpuinfo", errors="replace") as file:
        for line in iter(file.readline, "\n"):
            name, colon, value = line.partition(":")
            if not colon:
                break
            if name.strip() in _MODEL_LINES:
                model.append(value.strip())
    present = read_line(f"{SYS}/devices/system/cpu/present")
    return f"{' '.join(model) or os.uname().machine}, CPUs {present}"


def accelerators() -> dict[str, str]:
    """Each GPU or accelerator by its address: its vendor, model, kernel driver and version."""
    found = {}
    for device in sorted(glob.glob(f"{SYS}/bus/pci/devices/*")):
        if read_line(f"{device}/class").startswith(_CLASSES):
            model = ":".join(read_line(f"{device}/{part}")[2:] for part in ("vendor", "device"))
            found[os.path.basename(device)] = f"{model} {_kernel_driver(device)}"
    for device in sorted(glob.glob(f"{SYS}/class/drm/renderD*/device")):
        found.setdefault(os.path.basename(os.path.realpath(device)), _kernel_driver(device))
    return found


def _kernel_driver(device: str) -> str:
    try:
        name = os.path.basename(os.readlink(f"{device}/driver"))
    except OSError:
        return "unbound"
    # A driver in the kernel's own tree has no version but the kernel's.
    return f"{name} {read_line(f'{SYS}/module/{name}/version') or os.uname().release}"


def nodes() -> dict[str, bool]:
    """Each GPU device node, and whether this process may use it."""
    paths = sorted(path for pattern in _NODES for path in glob.glob(f"{DEV}/{pattern}"))
    return {path: os.access(path, os.R_OK | os.W_OK) for path in paths}


def boot_id() -> str:
    return read_line("/proc/sys/kernel/random/boot_id")


def uptime() -> float:
    return float(read_line("/proc/uptime").partition(" ")[0] or "inf")


def has_pci() -> bool:
    """Whether this process can see the bus at all."""
    return os.path.isdir(f"{SYS}/bus/pci/devices")


def is_removable(address: str) -> bool:
    """Whether the kernel says so, as it does of a card behind a Thunderbolt port."""
    return read_line(f"{SYS}/bus/pci/devices/{address}/removable") == "removable"


def model_of(description: str) -> str:
    """The part of a description from `accelerators` that no driver's upgrade changes."""
    return description.partition(" ")[0]


def is_display(address: str) -> bool:
    """Whether the PCI device is a GPU by its class, and no NPU or other accelerator."""
    return read_line(f"{SYS}/bus/pci/devices/{address}/class").startswith(_CLASSES[0])
