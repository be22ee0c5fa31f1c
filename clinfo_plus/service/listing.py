"""Each driver's devices: remembered if nothing has changed, else asked for in a child."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from clinfo_plus.host import fingerprint, libraries
from clinfo_plus.host.discovery import Registration
from clinfo_plus.profile.model import Driver, Entry, Progress, Survey


class Listing(NamedTuple):
    driver: Driver
    devices: Sequence[Entry] = ()
    same_software: bool = False  # whether earlier findings under this driver still hold


def recall(
    found: Registration, old: Survey, environment: Mapping[str, str], view: str
) -> tuple[Listing, bool]:
    """What the old profile says of a driver, and whether that will do."""
    if found.problem:
        sought = [] if found.library == found.registered_in else [found.library]
        reason = f"{found.problem} {found.mend}"
        driver = Driver(found.library, "failed", reason, None, found.registered_in)
        return Listing(driver._replace(files=libraries.stamps(sought))), True
    before = next((d for d in old.drivers if d.library == found.library), None)
    same = bool(before and fingerprint.same_software(before, found.path, environment))
    blank = Driver(found.library, "ok", setup=fingerprint.setup(found.library, environment))
    driver = before if before and same else blank
    driver = driver._replace(path=found.path, registered_in=found.registered_in)
    devices = [entry for entry in old.devices if entry.driver == found.library]
    return Listing(driver, devices, same), same and driver.view == view and not driver.retry


def bare(entry: Entry, status: str = "skipped", reason: str | None = None) -> Entry:
    """Only what listing tells of the device."""
    return entry._replace(
        status=status, reason=reason, depth=None, findings={}, selftest=None, probe=Progress()
    )


def with_libraries(driver: Driver, names: Sequence[str]) -> Driver:
    """Older stamps stay, so that a library which was replaced during the probe is noticed."""
    return driver._replace(files=dict(sorted({**libraries.stamps(names), **driver.files}.items())))
