"""How far a profile still fits this machine, judged only by what it recorded.

include/clinfo_plus.h makes the same judgement of each device.
"""

import os
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from clinfo_plus.host import fingerprint, libraries
from clinfo_plus.profile.model import Entry, Machine, Survey
from clinfo_plus.profile.view import Staleness


class _Change(NamedTuple):
    reason: str
    entries: Iterable[Entry]  # that no longer hold
    adds: bool = False  # whether it may have brought a device


def judge(survey: Survey) -> Staleness:
    then = survey.machine
    here = fingerprint.machine(place for place in then.registries if not _closed_to_us(place))
    if (then.host, then.identity) != (here.host, here.identity):
        reason = f"it was made on another machine ({then.host})"
        reason = reason if then.host else "it does not say which machine it describes"
        return Staleness(reason, {entry.id: reason for entry in survey.devices}, reason, True)
    changes = [*_of_hardware(survey, here), *_of_registries(survey, here), *_of_libraries(survey)]
    return Staleness(
        next((change.reason for change in changes), None),
        {entry.id: reason for reason, entries, _ in reversed(changes) for entry in entries},
        next((change.reason for change in changes if change.adds), None),
    )


def _of_hardware(survey: Survey, here: Machine) -> Iterator[_Change]:
    then = survey.machine
    if then.processor != here.processor:
        cpus = [entry for entry in survey.devices if entry.type == "cpu"]
        yield _Change(f"the processor has changed to {here.processor}", cpus)
    cards = [entry for entry in survey.devices if entry.type != "cpu"]
    for address in sorted({*then.hardware, *here.hardware}):
        was, now = then.hardware.get(address, "absent"), here.hardware.get(address, "absent")
        if was != now:
            there = [entry for entry in cards if entry.pci_address == address]
            anywhere = [entry for entry in cards if entry.pci_address not in then.hardware]
            reason = f"the device at {address} was {was} and is now {now}"
            yield _Change(reason, [*there, *anywhere], now != "absent" and not there)


def _of_registries(survey: Survey, here: Machine) -> Iterator[_Change]:
    then = survey.machine
    for place, now in here.registries.items():
        if then.registries[place] != now:
            both = {*then.icd_files, *here.icd_files}
            inside = (icd for icd in both if place in (icd, os.path.dirname(icd)))
            icds = {icd for icd in inside if then.icd_files.get(icd) != here.icd_files.get(icd)}
            drivers = {
                driver.library
                for driver in survey.drivers
                if (icd := driver.registered_in or "") in icds
                or (place in (icd, os.path.dirname(icd)) and icd not in here.icd_files)
            }
            entries = [entry for entry in survey.devices if entry.driver in drivers]
            reason = f"the drivers registered in {place} have changed"
            yield _Change(reason, entries, not icds.isdisjoint(here.icd_files))


def _of_libraries(survey: Survey) -> Iterator[_Change]:
    on_a_gpu = any(e.id == survey.default_device and e.type == "gpu" for e in survey.devices)
    for driver in survey.drivers:
        if library := libraries.changed(driver.files):
            entries = [entry for entry in survey.devices if entry.driver == driver.library]
            # A driver that offered nothing may now offer a GPU, and the CPU must not stand in.
            is_there = bool(libraries.resolve(driver.path or driver.library))
            yield _Change(f"{library} has changed", entries, is_there and not (entries or on_a_gpu))


def _closed_to_us(place: str) -> bool:
    """Whether this account may not look there. That is no sign of a change."""
    try:
        os.listdir(place)
    except OSError as error:
        return isinstance(error, PermissionError)
    return False
