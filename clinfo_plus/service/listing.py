"""Each driver's devices: remembered if nothing has changed, else asked for in a child."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from clinfo_plus.host import fingerprint, hardware, libraries
from clinfo_plus.host.discovery import Registration
from clinfo_plus.profile.model import Driver, Entry, Progress, Survey


class Listing(NamedTuple):
    driver: Driver
    devices: Sequence[Entry] = ()
    same_software: bool = False  # whether earlier findings under this driver still hold
    same_setup: bool = False  # whether it has the environment that it had


def recall(
    found: Registration, old: Survey, environment: Mapping[str, str], view: str
) -> tuple[Listing, bool]:
    """What the old profile says of a driver, and whether that will do."""
    if found.problem:
        return _broken(found, old), True
    before = next((d for d in old.drivers if d.library == found.library), None)
    same = bool(before and fingerprint.same_software(before, found.path, environment))
    blank = Driver(found.library, "ok", setup=fingerprint.setup(found.library, environment))
    driver = before if before and same else blank
    driver = driver._replace(path=found.path, registered_in=found.registered_in)
    devices = [entry for entry in old.devices if entry.driver == found.library]
    listing = Listing(driver, devices, same, bool(before and before.setup == blank.setup))
    return listing, same and driver.view == view and not driver.retry


def _broken(found: Registration, old: Survey) -> Listing:
    """A driver that the loaders pass over. Its devices stay in view, so that no other becomes the
    default in their place, unless it was removed and has left no hardware behind."""
    garbled = found.library == found.registered_in
    earlier = (driver for driver in old.drivers if driver.registered_in == found.registered_in)
    library = next((d.library for d in earlier if garbled), found.library)
    stamps = libraries.stamps([] if garbled else [library])
    reason = f"{found.problem} {found.mend}"
    devices = [entry for entry in old.devices if entry.driver == library]
    return Listing(
        Driver(library, "failed", reason, None, found.registered_in, stamps),
        [bare(e, "unusable", found.problem) for e in devices if garbled or on_the_bus(e)],
    )


def on_the_bus(entry: Entry) -> bool:
    return entry.pci_address in hardware.accelerators()


def bare(entry: Entry, status: str = "skipped", reason: str | None = None) -> Entry:
    """Only what listing tells of the device."""
    return entry._replace(
        status=status, reason=reason, depth=None, findings={}, selftest=None, probe=Progress()
    )


def with_libraries(driver: Driver, names: Sequence[str]) -> Driver:
    """Older stamps stay, so that a library which was replaced during the probe is noticed."""
    return driver._replace(files=dict(sorted({**libraries.stamps(names), **driver.files}.items())))
