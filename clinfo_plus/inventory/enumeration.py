"""Asking drivers for their devices, each in its own child and all at once."""

from collections.abc import Sequence

from clinfo_plus.children import faults, parallel
from clinfo_plus.children.access import Access
from clinfo_plus.host import discovery, fingerprint, trouble
from clinfo_plus.host.discovery import Registration
from clinfo_plus.host.watcher import Watcher
from clinfo_plus.inventory import naming, visibility
from clinfo_plus.inventory.listing import Listing, bare, recall, with_libraries
from clinfo_plus.profile.model import WENT_DOWN, Driver, Entry, Machine, Survey
from clinfo_plus.profile.protocol import Fault, Request, Result
from clinfo_plus.profile.records import USE_FORCE


def ask_all(known: Sequence[Listing], access: Access, watcher: Watcher) -> list[Listing]:
    """Bring `known` up to date."""
    watcher.step("drivers", "listing devices", 0)
    return parallel.each(known, lambda old, shared: _ask(old, access, shared), watcher)


def ask_anew(
    found: Sequence[Registration], access: Access, profile: Survey, watcher: Watcher
) -> list[Listing]:
    """What each lists now. The profile says only which must not be loaded."""
    barred = Survey(drivers=tuple(driver for driver in profile.drivers if driver.went_down))
    known = [recall(each, barred, access.config, Machine()) for each in found]
    asked = ask_all([each for each in known if each.driver.path], access, watcher)
    answers = {each.driver.library: each for each in asked}
    return [answers.get(each.driver.library, each) for each in known]


def named(listings: Sequence[Listing], profile: Survey) -> list[Listing]:
    """With the ids that a probe would give the devices."""
    devices = [entry for each in listings for entry in each.devices]
    entries = iter(naming.name_all(devices, profile, fingerprint.machine([])))
    return [each._replace(devices=[next(entries) for _ in each.devices]) for each in listings]


def as_survey(listings: Sequence[Listing]) -> Survey:
    return Survey(
        machine=fingerprint.machine([]),
        drivers=tuple(each.driver for each in listings),
        devices=tuple(entry for each in listings for entry in each.devices),
    )


def afresh(access: Access, profile: Survey, watcher: Watcher) -> Survey:
    """The drivers and devices that are there now."""
    found = discovery.discover(access.environment)
    return as_survey(named(ask_anew(found, access, profile, watcher), profile))


def _ask(old: Listing, access: Access, watcher: Watcher) -> Listing:
    environment = access.environment
    driver = with_libraries(old.driver, [old.driver.path or ""])
    if access.took_the_machine_down(driver):
        down = Fault("crash", f"while loading the driver: {WENT_DOWN}")
        return _failed(old, driver._replace(crashed=True, went_down=True), down)
    with access.driver(driver, watcher) as supervisor:
        result = supervisor.ask(Request("links"), "reading its libraries").result
        if not result.fault:
            result = supervisor.ask(Request("devices"), "loading the driver").result
    driver = with_libraries(driver, supervisor.libraries)._replace(went_down=False)
    old = old._replace(output=supervisor.output)
    # A driver that is short of something may just fail to load, or offer nothing.
    doubtful = result.fault.kind == "unsupported" if result.fault else old.devices
    if doubtful and not result.devices and (cause := trouble.cause_of_crash(environment)):
        reason = result.fault.reason if result.fault else "to list its devices"
        result = Result(fault=Fault("host", f"{reason}; {cause}"))
    if result.fault:
        return _failed(old, driver, result.fault)

    selection = fingerprint.selection(driver.library, environment)
    devices = [
        e._replace(driver=driver.library).with_state(selection=selection) for e in result.devices
    ]
    hidden = visibility.hidden_devices(old.devices, devices, selection)
    status = "ok" if devices or hidden else "no_devices"
    driver = driver._replace(status=status, reason=None, retry=False, crashed=False)
    return old._replace(driver=driver, devices=devices, hidden=hidden, answered=True)


def _failed(old: Listing, driver: Driver, fault: Fault) -> Listing:
    """Its devices stay, so that no other becomes the default in their place."""
    crashed = driver.crashed if faults.is_transient(fault) else fault.kind == "crash"
    barred = fault.kind == "crash" and driver.crashed
    reason = f"{fault.reason}. {USE_FORCE}" if barred else fault.reason
    retry = not barred and fault.kind != "unsupported"
    driver = driver._replace(status="failed", reason=reason, retry=retry, crashed=crashed)
    if faults.is_transient(fault):
        return old._replace(driver=driver)
    return Listing(driver, _unusable(old.devices, f"its driver failed {reason}"), output=old.output)


def _unusable(devices: Sequence[Entry], reason: str) -> list[Entry]:
    return [bare(entry, "unusable", reason) for entry in devices]
