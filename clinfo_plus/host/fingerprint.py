"""What findings depend on, taken without loading a driver or opening a device."""

import os
from collections.abc import Iterable, Mapping
from typing import Any

from clinfo_plus.host import discovery, families, hardware, libraries, pocl
from clinfo_plus.profile.files import digest
from clinfo_plus.profile.model import Driver, Entry, Machine, Survey
from clinfo_plus.version import PROBES

# Under Mesa's GPU compilers, these releases measured a SIMD width of 1.
_WITHOUT_CONTROLS = tuple(f"clinfo-plus 1.0.{patch}" for patch in range(3))


def machine(registries: Iterable[str]) -> Machine:
    return Machine(
        host=os.uname().nodename,
        # The machine id is confidential, and profiles get passed around.
        identity=digest("clinfo-plus", hardware.read_line("/etc/machine-id")),
        processor=hardware.processor(),
        hardware=hardware.accelerators(),
        registries={registry: discovery.registry_digest(registry) for registry in registries},
    )


def setup(library: str, environment: Mapping[str, str]) -> str:
    """All besides its files that decides how a driver behaves."""
    needs = []
    if families.name_of(library) == "pocl":
        needs = [pocl.has_linker(environment), pocl.has_usable_cache(environment)]
    return digest(PROBES, families.relevant(library, environment), needs)


def cache_key(library: str, environment: Mapping[str, str]) -> str:
    return digest(families.compiler_settings(library, environment))


def view(here: Machine) -> str:
    """All that decides which devices a driver lists."""
    return digest(here.host, here.identity, here.processor, here.hardware, hardware.nodes())


def same_software(driver: Driver, path: str | None, environment: Mapping[str, str]) -> bool:
    """Whether a recorded driver is still the same program, set up in the same way."""
    return (
        driver.path == path
        and driver.setup == setup(driver.library, environment)
        and not libraries.changed(driver.files)
    )


def device(entry: Entry, driver: Driver, here: Machine, overrides: Mapping[str, Any]) -> str:
    """All besides the driver's libraries that one device's findings depend on."""
    silicon: object = here.processor
    if entry.type != "cpu":
        silicon = here.hardware.get(entry.pci_address or "", here.hardware)
    return digest(
        (here.host, here.identity, silicon),
        (driver.setup, driver.files.get(driver.path or ""), entry.driver_version),
        (entry.name, entry.pci_address, entry.uuid, entry.reported.get("compute_units")),
        sorted(overrides.items()),
    )


def staleness(survey: Survey) -> str | None:
    """Why the profile no longer fits this machine, judged only by what it recorded."""
    then = survey.machine
    if then.host is None:
        return "it does not say which machine it describes"
    here = machine(place for place in then.registries if not _closed_to_us(place))
    if (then.host, then.identity) != (here.host, here.identity):
        return f"it was made on another machine ({then.host})"
    if then.processor != here.processor:
        return f"the processor has changed to {here.processor}"
    for address in sorted({*then.hardware, *here.hardware}):
        was, now = then.hardware.get(address, "absent"), here.hardware.get(address, "absent")
        if was != now:
            return f"the device at {address} was {was} and is now {now}"
    for place, now in here.registries.items():
        if then.registries[place] != now:
            return f"the drivers registered in {place} have changed"
    for driver in survey.drivers:
        if library := libraries.changed(driver.files):
            return f"{library} has changed"
    if survey.generated_by in _WITHOUT_CONTROLS:
        for entry in filter(_has_false_width, survey.devices):
            return f"{survey.generated_by} measured {entry.id} wrongly"
    return None


def _has_false_width(entry: Entry) -> bool:
    width = entry.finding("simd.group_size")
    denied = entry.type != "cpu" or width.details.get("divergence") not in (None, 1, "unclear")
    return width.value == 1 and width.source == "measured" and denied


def _closed_to_us(place: str) -> bool:
    """Whether this account may not look there. That is no sign of a change."""
    try:
        os.listdir(place)
    except OSError as error:
        return isinstance(error, PermissionError)
    return False
