"""What is wrong with the drivers themselves, whichever cards they are for."""

import os
import shlex
from collections.abc import Iterator

from clinfo_plus.diagnosis import chain, gpus, software, variables
from clinfo_plus.diagnosis.scene import Diagnosis, Scene, quoted, settings
from clinfo_plus.host import discovery, pocl, rusticl
from clinfo_plus.inventory.conflicts import USE_RUN
from clinfo_plus.inventory.listing import Listing
from clinfo_plus.profile.model import Driver


def diagnoses(scene: Scene) -> Iterator[Diagnosis]:
    for found in scene.registrations:
        if found.problem or found.flaw:
            yield chain.of_broken(found, scene)
    for listing in scene.listings:
        yield from _of_listing(listing, scene)
    if scene.under("pocl"):
        yield from _of_pocl(scene)


def turning_off(driver: Driver) -> str:
    origin = driver.registered_in or ""
    if "/" not in origin:
        return f"take it out of {origin}"
    sudo = "" if os.access(os.path.dirname(origin), os.W_OK) else "sudo "
    return f"run: {sudo}mv {shlex.quote(origin)} {shlex.quote(origin + '.off')}"


def _of_listing(listing: Listing, scene: Scene) -> Iterator[Diagnosis]:
    driver = listing.driver
    if driver.status == "failed":
        fix = f"To turn the driver off, {turning_off(driver)}"
        if lacking := [name for name, stamp in driver.files.items() if stamp == "absent"]:
            fix = f"It needs {', '.join(lacking)}. Install that, or add its folder to "
            fix += "LD_LIBRARY_PATH."
        elif driver.crashed:
            fix = f"It does the same to every program. {USE_RUN}.\n{fix}"
        reason = (driver.reason or "").rstrip(".")
        words = "" if listing.output in reason else quoted(listing.output)
        yield Diagnosis(f"{driver.library} failed {reason}.{words}", fix)
    elif listing.output and not listing.devices:
        yield Diagnosis(f"{driver.library} offers no device.{quoted(listing.output)}", "", False)


def _of_pocl(scene: Scene) -> Iterator[Diagnosis]:
    environment, cache = scene.environment, pocl.cache_directory(scene.environment)
    if not pocl.has_linker(environment):
        install = "" if pocl.has_linker({"PATH": "/usr/bin"}) else software.installing("binutils")
        fix = install or 'Run: export PATH="$PATH:/usr/bin"'
        yield Diagnosis("PoCL links each kernel with ld, which is not on PATH.", fix)
    if not pocl.has_usable_cache(environment):
        yield Diagnosis(
            f"PoCL cannot write and run kernels in its cache, {cache}.",
            "Run: export POCL_CACHE_DIR=$(mktemp -d)\nOr make that directory writable, on a file "
            "system that is not mounted noexec.",
        )
    elif damage := pocl.damage(environment):
        yield Diagnosis(f"{damage}.", pocl.clearing(environment))


def of_nothing(scene: Scene) -> Diagnosis:
    """For a machine that has no device, and no GPU that would explain it."""
    problem = "No driver offers a device."
    if not scene.registrations:
        places = ", ".join(discovery.registries(scene.environment))
        named = [name for name in discovery.REDIRECTIONS if scene.environment.get(name)]
        problem = f"No OpenCL driver is registered in {places}"
        problem += f", where {named[0]} points." if named else "."
    if not gpus.of_machine():
        problem += " The kernel shows no GPU."
    if scene.under("pocl") and "POCL_DEVICES" in scene.environment:
        problem += f" {settings(['POCL_DEVICES'], scene.environment)} names none of PoCL's."
        return Diagnosis(problem, "Run: unset POCL_DEVICES")
    if scene.under("pocl"):
        return Diagnosis(
            problem, "To see why PoCL offers none, run: POCL_DEBUG=all clinfo-plus doctor"
        )
    if scene.under("rusticl"):
        fix = variables.enabling(rusticl.with_drivers(["llvmpipe"], scene.environment))
        return Diagnosis(f"{problem} Rusticl can use the CPU.", fix)
    if found := chain.registration("pocl", scene):
        return Diagnosis(f"{problem} PoCL can use the CPU: {found.problem}", found.fix)
    package = software.PRODUCTS["pocl"].package
    fix = software.installing(package) or f"Run: sudo apt reinstall {package}"
    return Diagnosis(f"{problem} PoCL can use the CPU.", fix)
