"""Asking drivers for their devices, each in its own child and all at once."""

import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

from clinfo_plus.host.config import Config
from clinfo_plus.profile.files import digest
from clinfo_plus.profile.store import Store
from clinfo_plus.service.listing import Listing, bare, on_the_bus, with_libraries
from clinfo_plus.service.marker import Marker
from clinfo_plus.service.run import Run, job_for
from clinfo_plus.service.watcher import Watcher

_IF_LOST = "Reboot if the driver was upgraded, or run `clinfo-plus probe --force` to forget it."


class _Stoppable(Watcher):
    """Signals reach only the main thread, which passes the news on through this."""

    def __init__(self, watcher: Watcher) -> None:
        self._watcher = watcher
        self.stop = threading.Event()

    def pulse(self) -> None:
        if self.stop.is_set():
            raise InterruptedError
        self._watcher.pulse()


def ask_all(
    known: Sequence[Listing], config: Config, store: Store | None, force: bool, watcher: Watcher
) -> list[Listing]:
    """Bring `known` up to date. With a store, markers guard against a driver's worst."""
    watcher.step("drivers", "listing devices", 0)
    stoppable = _Stoppable(watcher)
    with ThreadPoolExecutor(16) as pool:
        try:
            return list(pool.map(lambda old: _ask(old, config, store, force, stoppable), known))
        finally:
            stoppable.stop.set()


def _ask(
    old: Listing, config: Config, store: Store | None, force: bool, watcher: Watcher
) -> Listing:
    path = old.driver.path or ""
    driver = with_libraries(old.driver, [path])
    software = digest(driver.setup, driver.files.get(path))
    marker = Marker(store, path, software, forgive=force) if store else None
    job = job_for(driver, ["list"], config)
    run = Run(job, config.driver_environment(), watcher, marker=marker).perform()
    driver = with_libraries(driver, run.libraries())
    if fault := run.ending:
        driver = driver._replace(status="failed", reason=fault.reason, retry=fault.may_pass)
        # Its devices stay in view, so that no other becomes the default in their place.
        if fault.may_pass:
            kept = [e if old.same_software else e.with_progress(stale=True) for e in old.devices]
        else:
            kept = [bare(e, "unusable", f"its driver failed {fault.reason}") for e in old.devices]
        return Listing(driver, kept, old.same_software)
    devices = [entry._replace(driver=driver.library) for entry in run.outcomes["list"].devices]
    # NVIDIA's lists nothing between an upgrade and the reboot. The CPU must not stand in meanwhile.
    lost = [entry for entry in old.devices if on_the_bus(entry)] if old.same_setup else []
    if lost and not devices and not force:
        reason = f"to list {lost[0].name}, which is still on the bus. {_IF_LOST}"
        driver = driver._replace(status="failed", reason=reason, retry=True)
        return Listing(driver, [bare(e, "unusable", "its driver no longer lists it") for e in lost])
    driver = driver._replace(status="ok" if devices else "no_devices", reason=None, retry=False)
    return Listing(driver, devices, old.same_software)
