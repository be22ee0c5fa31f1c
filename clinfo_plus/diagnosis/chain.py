"""For each GPU that no driver offers, the first broken link between it and a program.

The chain is: the card, its kernel module, its device nodes, the driver's library, that library's
.icd file, the variables, and the driver's own verdict.
"""

import os
import shlex
from collections.abc import Iterator, Sequence

from clinfo_plus.diagnosis import gpus, kernel, software, variables
from clinfo_plus.diagnosis.gpus import Gpu
from clinfo_plus.diagnosis.scene import Diagnosis, Scene, quoted, settings
from clinfo_plus.host import discovery, families, rusticl
from clinfo_plus.host.discovery import Registration
from clinfo_plus.inventory.listing import Listing
from clinfo_plus.profile.model import Entry

# What makes a driver say why it turns a card down.
_VERBOSE = {
    "neo": {"NEOReadDebugKeys": "1", "PrintDebugMessages": "1"},
    "amd": {"AMD_LOG_LEVEL": "1"},
}
_NEXT_STEPS = {
    "nvidia": "After a suspend, run: sudo rmmod nvidia_uvm && sudo modprobe nvidia_uvm\n"
    "With NVSwitch, start nvidia-fabricmanager. Otherwise see: sudo dmesg | grep NVRM",
    "amd": "ROCm supports only some chips. Mesa's rusticl supports most of the others.",
    "neo": "A new card needs a new release of the driver, and Gen 8 to 11 need its legacy one.\n"
    "If it complains of the BAR, turn on Resizable BAR in the firmware's settings.",
}


def diagnoses(scene: Scene, explained: Sequence[Entry]) -> Iterator[tuple[Gpu, Diagnosis]]:
    """The `explained` devices are missing too, for a known reason."""
    for gpu in gpus.unclaimed([*scene.devices, *explained]):
        links = (_wsl, kernel.module, kernel.nodes, _software)
        found = next(filter(None, (link(gpu, scene) for link in links)))
        yield gpu, found._replace(serious=found.serious and gpus.matter([gpu], scene.devices))


def _wsl(gpu: Gpu, scene: Scene) -> Diagnosis | None:
    if gpu.module != gpus.WSL:
        return None
    intel = "" if software.library("neo", scene.environment) else "it needs intel-opencl-icd, and "
    return Diagnosis(
        "This is WSL, where the GPU is behind /dev/dxg, and no OpenCL driver here offers it.",
        f"If it is Intel's, {intel}its driver on Windows must be recent.\n"
        "NVIDIA's driver has no OpenCL under WSL, so run the program on Windows itself.\n"
        "Do not install a kernel module for the card.",
    )


def _software(gpu: Gpu, scene: Scene) -> Diagnosis:
    """Of the drivers that could use the card, the first that is there at all."""
    for family in gpu.families:
        if listings := scene.under(family):
            return _turned_down(gpu, family, listings[0], scene)
        if found := registration(family, scene):
            return found._replace(problem=f"{gpu.title} has no driver. {found.problem}")
    packages = [p for name in gpu.families if (p := software.PRODUCTS[name].package)][:1]
    if not packages:
        problem = f"{gpu.title} is run by {gpu.module}, and has no OpenCL driver for that."
        return Diagnosis(problem, "Get the kernel module and the OpenCL library from its vendor.")
    fix = software.installing(*packages) or f"Run: sudo apt reinstall {packages[0]}"
    if gpu.module == "nvidia":
        fix += "\nIn a container, set NVIDIA_DRIVER_CAPABILITIES=compute,utility instead."
    elif gpu.gallium and packages == [software.PRODUCTS["rusticl"].package]:
        fix += f"\n{variables.enabling(gpu.gallium)}"
    return Diagnosis(f"{gpu.title} is run by {gpu.module}, but has no OpenCL library.", fix)


def of_broken(found: Registration, scene: Scene) -> Diagnosis:
    """If its library has only moved, the driver need not be installed again."""
    family, fix = families.name_of(found.library), found.fix or ""
    in_a_file = found.named == found.library and "/" in found.registered_in
    if (
        in_a_file
        and family in software.PRODUCTS
        and (library := software.library(family, scene.environment))
    ):
        fix = discovery.registering(library.library, found.registered_in)
    return Diagnosis(found.problem or found.flaw or "", fix, not found.flaw)


def registration(family: str, scene: Scene) -> Diagnosis | None:
    """Why a driver that is installed, or is named somewhere, is not loaded."""
    for found in scene.registrations:
        if found.problem and families.name_of(found.named or "") == family:
            return of_broken(found, scene)
    for variable, found in software.redirected(family, scene.environment):
        problem = f"{settings([variable], scene.environment)} hides {found.registered_in}."
        return Diagnosis(problem, f"Run: unset {variable}")
    if off := software.turned_off(family, scene.environment):
        names = shlex.join([off, off.rpartition(".")[0]])
        return Diagnosis(f"{off} is turned off.", f"If it works now, run: sudo mv {names}")
    if not (library := software.library(family, scene.environment)):
        return None
    folder = next(filter(os.path.isdir, discovery.shared_registries(scene.environment)), None)
    icd = f"{folder or discovery.VENDORS}/{family}.icd"
    return Diagnosis(
        f"{library.path} is installed, but no .icd file names it.",
        discovery.registering(library.library, icd)
        + "\nWithout root, `clinfo-plus run -- PROGRAM` uses it too." * (family != "pocl"),
    )


def _turned_down(gpu: Gpu, family: str, listing: Listing, scene: Scene) -> Diagnosis:
    driver, environment, even = listing.driver, dict(scene.environment), ""
    if driver.status == "failed":
        return Diagnosis(f"{gpu.title} needs {driver.library}, which failed {driver.reason}.", "")
    fix = _NEXT_STEPS.get(family, f"See what the kernel says: sudo dmesg | grep -i {gpu.module}")
    if family == "rusticl" and gpu.gallium:
        setting = environment["RUSTICL_ENABLE"] = rusticl.with_drivers([gpu.gallium], environment)
        even = f", even with RUSTICL_ENABLE={setting}"
        others = (name for name in gpu.families if not software.library(name, environment))
        other = software.installing(*(software.PRODUCTS[n].package for n in others if n == "neo"))
        fix = other or "It needs a newer Mesa. For AMD's cards, that is at least 23.1."
    elif names := [
        n for n in families.selection(driver.library, environment) if n in families.HIDING
    ]:
        even = f", even without {' and '.join(names)}"
    words = "" if family == "rusticl" else listing.output
    words = words or scene.ask(listing, environment | _VERBOSE.get(family, {})).output
    problem = f"{gpu.title} is run by {gpu.module}, but {driver.library} does not offer it{even}."
    return Diagnosis(problem + quoted(words), fix)
