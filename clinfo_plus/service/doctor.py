"""Why a device is missing, and what mends it."""

import grp
import os
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from clinfo_plus.host import discovery, families, hardware, pocl
from clinfo_plus.host.config import Config
from clinfo_plus.profile.model import Entry, Survey
from clinfo_plus.service import health, listing
from clinfo_plus.service.asking import ask_all
from clinfo_plus.service.listing import Listing
from clinfo_plus.service.marker import REASON
from clinfo_plus.service.watcher import Watcher

# By PCI vendor: its name, and Debian's packages for the kernel's side and for OpenCL.
_VENDORS = {
    "10de": ("NVIDIA", "nvidia-driver", "nvidia-opencl-icd"),
    "1002": ("AMD", "firmware-amd-graphics", "mesa-opencl-icd"),
    "8086": ("Intel", "firmware-misc-nonfree", "intel-opencl-icd"),
}
# Rusticl's name for the hardware that a kernel driver runs.
_GALLIUM = {"amdgpu": "radeonsi", "i915": "iris", "xe": "iris", "nouveau": "nouveau"}


class Diagnosis(NamedTuple):
    problem: str
    mend: str
    serious: bool = True  # False for what is only worth knowing


class Examination(NamedTuple):
    drivers: Sequence[Listing]
    diagnoses: Sequence[Diagnosis]

    @property
    def healthy(self) -> bool:
        return not any(diagnosis.serious for diagnosis in self.diagnoses)


def examine(config: Config, profile: Survey, watcher: Watcher) -> Examination:
    """Ask each driver afresh, but for those that `profile` says took the machine down."""
    environment = config.driver_environment()
    found = discovery.discover(environment)
    deadly = {d.library: d for d in profile.drivers if (d.reason or "").endswith(REASON)}
    safe = [driver for driver in found if driver.path and driver.library not in deadly]
    blank = [listing.recall(driver, Survey(), environment, "")[0] for driver in safe]
    drivers = ask_all(blank, config, None, False, watcher)
    drivers += [Listing(deadly[driver.library]) for driver in found if driver.library in deadly]
    devices = [entry for driver in drivers for entry in driver.devices]
    diagnoses = [
        *(Diagnosis(driver.problem, driver.mend or "") for driver in found if driver.problem),
        *(diagnosis for driver in drivers for diagnosis in _driver(driver, environment, devices)),
        *(
            Diagnosis(f"In the profile, {problem}", "Run: clinfo-plus probe --force")
            for problem in health.device_problems([e for e in profile.devices if e.probe.barred])
        ),
        *_nodes(),
        *_unclaimed(devices),
    ]
    if not found:
        places = ", ".join(discovery.registries(environment))
        diagnoses.append(
            Diagnosis(f"No OpenCL driver is registered in {places}.", f"{health.INSTALL}.")
        )
    elif not devices and not any(diagnosis.serious for diagnosis in diagnoses):
        diagnoses.append(Diagnosis("No driver offers a device.", f"{health.INSTALL}."))
    return Examination(drivers, diagnoses)


def _driver(
    found: Listing, environment: Mapping[str, str], devices: Sequence[Entry]
) -> Iterator[Diagnosis]:
    driver, family = found.driver, families.name_of(found.driver.library)
    if driver.status == "failed":
        yield Diagnosis(
            f"{driver.library} failed {driver.reason}.",
            f"Reinstall the driver, or take it out of {driver.registered_in}.",
        )
    if family == "rusticl" and driver.status == "no_devices":
        kernel_drivers = " ".join(hardware.accelerators().values()).split()
        names = sorted({_GALLIUM[name] for name in kernel_drivers if name in _GALLIUM})
        setting = ",".join(names) or "llvmpipe"
        yield Diagnosis(
            "Rusticl offers only the devices that RUSTICL_ENABLE names, and it names none here.",
            f"Run: export RUSTICL_ENABLE={setting}\nFor the daemon, add "
            f'`environment: {{RUSTICL_ENABLE: "{setting}"}}` to the configuration.',
            serious=not devices,
        )
    if family == "pocl" and not pocl.has_linker(environment):
        yield Diagnosis(
            "PoCL links each kernel with ld, which is not on PATH.",
            "Run: sudo apt install binutils libc6-dev\nThen make sure that PATH has /usr/bin.",
        )
    if family == "pocl" and not pocl.has_usable_cache(environment):
        yield Diagnosis(
            f"PoCL cannot write and run kernels in its cache, {pocl.cache_directory(environment)}.",
            "Run: export POCL_CACHE_DIR=$(mktemp -d)\nOr make that directory writable, on a file "
            "system that is not mounted noexec.",
        )


def _nodes() -> Iterator[Diagnosis]:
    for path, usable in hardware.nodes().items():
        if not usable and os.path.exists(path):
            number = os.stat(path).st_gid
            group = next((g.gr_name for g in grp.getgrall() if g.gr_gid == number), str(number))
            mend = f'Run: sudo adduser "$USER" {group}\nThen log in again.'
            if number == 0 or number in os.getgroups():
                mend = "Let the group render read and write it, and any job or container use it."
            yield Diagnosis(f"This account may not use {path}.", mend)


def _unclaimed(devices: Sequence[Entry]) -> Iterator[Diagnosis]:
    for address, description in hardware.accelerators().items():
        model, *kernel = description.split()
        vendor = model.partition(":")[0]
        if vendor not in _VENDORS or any(_may_be(entry, address, vendor) for entry in devices):
            continue
        name, kernel_package, package = _VENDORS[vendor]
        device = f"The {name} device {model} at {address}"
        if kernel == ["unbound"]:
            mend = f"Run: sudo apt install {kernel_package} {package}\nThen reboot."
            yield Diagnosis(f"{device} has no kernel driver.", mend)
        else:
            yield Diagnosis(
                f"{device} is run by {kernel[0]}, but no OpenCL driver offers it.",
                f"Run: sudo apt install {package}",
                serious=not kernel[0].startswith("vfio"),
            )


def _may_be(entry: Entry, address: str, vendor: str) -> bool:
    if entry.pci_address:
        return entry.pci_address == address
    return entry.type != "cpu" and entry.reported.get("vendor_id") == int(vendor, 16)
