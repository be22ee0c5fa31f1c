"""What findings depend on, taken without loading a driver or opening a device."""

import os
from collections.abc import Iterable, Mapping

from clinfo_plus.host import discovery, families, hardware, libraries, pocl
from clinfo_plus.profile.files import digest
from clinfo_plus.profile.model import Driver, Entry, Machine, Survey


def machine(registries: Iterable[str]) -> Machine:
    contents = {registry: discovery.registry_contents(registry) for registry in registries}
    return Machine(
        host=os.uname().nodename,
        # The machine id is confidential, and profiles get passed around.
        identity=digest("clinfo-plus", hardware.read_line(hardware.MACHINE_ID)),
        processor=hardware.processor(),
        hardware=hardware.accelerators(),
        registries={
            registry: digest([(icd.name, content) for icd, content in icds.items()])
            for registry, icds in contents.items()
        },
        icd_files={
            str(icd): "(unreadable)" if content is None else content.decode("latin-1")
            for icds in contents.values()
            for icd, content in icds.items()
        },
    )


def setup(library: str, environment: Mapping[str, str]) -> str:
    """All besides its files that decides how a driver behaves."""
    needs = []
    if families.name_of(library) == "pocl":
        needs = [pocl.has_linker(environment), pocl.has_usable_cache(environment)]
    return digest(families.behaviour(library, environment), needs)


def cache_key(library: str, environment: Mapping[str, str]) -> str:
    return digest(families.compiler_settings(library, environment))


def selection(library: str, environment: Mapping[str, str]) -> str | None:
    """What makes this process see other devices than a plain one would, if anything does."""
    closed = [node for node, usable in hardware.nodes().items() if not usable]
    variables = families.selection(library, environment)
    return digest(variables, closed) if variables or closed else None


def view(library: str, environment: Mapping[str, str], here: Machine) -> str:
    """All that decides which devices a driver lists."""
    from clinfo_plus.host import trouble

    return digest(
        (here.host, here.identity, here.processor, here.hardware, hardware.nodes()),
        (selection(library, environment), trouble.memory_limits()),
    )


def device(entry: Entry, driver: Driver, here: Machine) -> str:
    """All besides the driver's libraries that one device's findings depend on."""
    silicon: object = here.processor
    if entry.type != "cpu":
        silicon = here.hardware.get(entry.pci_address or "", here.hardware)
    return digest(
        (here.host, here.identity, silicon),
        (driver.setup, driver.files.get(driver.path or ""), entry.driver_version),
        (
            entry.name,
            entry.type,
            entry.pci_address,
            entry.uuid,
            entry.reported.get("compute_units"),
        ),
    )


def staleness(survey: Survey) -> str | None:
    """Why the profile no longer fits this machine, judged only by what it recorded.

    include/clinfo_plus.h makes the same judgement.
    """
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
    return None


def _closed_to_us(place: str) -> bool:
    """Whether this account may not look there. That is no sign of a change."""
    try:
        os.listdir(place)
    except OSError as error:
        return isinstance(error, PermissionError)
    return False
