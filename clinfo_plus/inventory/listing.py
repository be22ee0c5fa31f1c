"""Each driver's devices, as far as the last profile can tell them."""

from collections.abc import Sequence
from typing import NamedTuple

from clinfo_plus.host import fingerprint, hardware, libraries
from clinfo_plus.host.config import Config
from clinfo_plus.host.discovery import Registration
from clinfo_plus.profile.model import Driver, Entry, Machine, State, Survey


class Listing(NamedTuple):
    driver: Driver
    devices: Sequence[Entry] = ()
    same_files: bool = False  # whether the driver is the one that earlier findings were made under
    same_setup: bool = False  # whether it has the environment that it had
    current: bool = False  # whether asking the driver would tell nothing new
    hidden: Sequence[Entry] = ()  # earlier entries that this process cannot see
    answered: bool = False  # whether the driver has just listed these devices
    output: str = ""  # what it printed, if it has just been asked


def recall(found: Registration, old: Survey, config: Config, here: Machine) -> Listing:
    if found.problem:
        return _broken(found, old)
    before = next((d for d in old.drivers if d.library == found.library), None)
    environment, setup = config.driver_environment(), fingerprint.setup(found.library, config)
    same_setup = bool(before and before.setup == setup)
    if not (before and before.path == found.path and not libraries.changed(before.files)):
        before = None
    driver = before or Driver(found.library, "ok")
    current = same_setup and driver.view == fingerprint.view(found.library, environment, here)
    return Listing(
        driver._replace(
            path=found.path,
            registered_in=found.registered_in,
            setup=setup,
            configured=fingerprint.configured(found.library, config),
        ),
        [
            entry
            for entry in old.devices
            if entry.driver == found.library and not entry.probe.absent
        ],
        same_files=before is not None,
        same_setup=same_setup,
        current=(current and not driver.retry) or driver.went_down,
    )


def _broken(found: Registration, old: Survey) -> Listing:
    """A driver that the loaders ignore.

    Its devices stay, so that no other becomes the default in their place, unless the driver was
    removed and has left no hardware behind.
    """
    garbled = found.library == found.registered_in
    earlier = (driver for driver in old.drivers if driver.registered_in == found.registered_in)
    library = next((d.library for d in earlier if garbled), found.library)
    stamps = libraries.stamps([] if garbled else [libraries.expanded(library)])
    reason = f"{found.problem} {found.fix}"
    devices = [entry for entry in old.devices if entry.driver == library and not entry.probe.absent]
    return Listing(
        Driver(library, "failed", reason, None, found.registered_in, stamps),
        [bare(e, "unusable", found.problem) for e in devices if garbled or on_the_bus(e)],
        current=True,
    )


def may_recover(driver: Driver) -> bool:
    """Whether it offered nothing, did no harm, and could work later with no change that we see.

    That happens after a suspend, and while a kernel module or a vendor's service is starting.
    """
    return bool(driver.path) and driver.status != "ok" and not (driver.crashed or driver.retry)


def on_the_bus(entry: Entry) -> bool:
    return entry.pci_address in hardware.accelerators()


def bare(entry: Entry, status: str = "skipped", reason: str | None = None) -> Entry:
    """Only what listing tells of the device."""
    state = State(selection=entry.probe.selection)
    return entry._replace(
        status=status, reason=reason, depth=None, findings={}, selftest=None, probe=state
    )


def with_libraries(driver: Driver, names: Sequence[str]) -> Driver:
    """Older stamps stay, so that a library which was replaced during the probe is noticed."""
    return driver._replace(files=dict(sorted({**libraries.stamps(names), **driver.files}.items())))
