"""Drivers that work alone, and crash or hang a program that loads them together."""

import os
from collections.abc import Iterator, Mapping, Sequence

from clinfo_plus.children.access import Access
from clinfo_plus.host import discovery, libraries
from clinfo_plus.host.watcher import Watcher
from clinfo_plus.inventory.listing import Listing
from clinfo_plus.profile.files import digest
from clinfo_plus.profile.model import WENT_DOWN, Driver, Survey, Together
from clinfo_plus.profile.protocol import Fault, Request, Result

USE_RUN = "`clinfo-plus run -- PROGRAM` starts a program with only the drivers that work"


def updated(
    old: Survey, listings: Sequence[Listing], access: Access, watcher: Watcher, *, anew: bool
) -> Together | None:
    """For a probe. The drivers are tried once for each change of them."""
    unchanged = {each.driver.library for each in listings if each.same_files}
    drivers = loaded_by_programs([each.driver for each in listings], access.environment)
    # A narrowed view cannot tell whether a conflict has gone.
    unseen = {each.driver.library for each in listings if each.driver.status != "failed"}
    unseen -= {driver.library for driver in drivers}
    if unchanged.issuperset(old.conflict) and unseen.intersection(old.conflict):
        return old.together
    same = old.together and old.together.drivers == _digest(drivers, access.environment)
    if same and unchanged.issuperset(driver.library for driver in drivers) and not anew:
        return old.together
    found = test(drivers, access, watcher) if len(drivers) > 1 else None
    return found or (old.together if same else None)


def loaded_by_programs(drivers: Sequence[Driver], environment: Mapping[str, str]) -> list[Driver]:
    """Those that load safely and that the system's loader finds, in the order that it does."""

    def order(driver: Driver) -> int:
        folder, name = os.path.split(driver.registered_in or "")
        names = os.listdir(folder) if os.access(folder, os.R_OK) else []
        return names.index(name) if name in names else -1

    sound = (driver for driver in drivers if driver.status != "failed")
    return sorted(
        (d for d in sound if discovery.is_shared(d.registered_in or "", environment)), key=order
    )


def test(drivers: Sequence[Driver], access: Access, watcher: Watcher) -> Together | None:
    """None if there is no loader, or trouble on the host kept it from telling."""
    trial = Trial(drivers, access, watcher)
    return trial.outcome(trial.listing(drivers))


class Trial:
    """Of one set of drivers, and of its subsets."""

    def __init__(self, drivers: Sequence[Driver], access: Access, watcher: Watcher) -> None:
        self._drivers, self._access, self._watcher = [*drivers], access, watcher
        self._digest = _digest(drivers, access.environment)
        # Other variables are no reason to risk the machine again.
        self._software = digest(libraries.stamps(driver.path or "" for driver in drivers))

    def listing(self, group: Sequence[Driver] | None, watcher: Watcher | None = None) -> Result:
        """What a program sees of these drivers, or with None, of those that the loader finds."""
        if self._access.took_it_down_together(self._software):
            return Result(fault=Fault("barred", WENT_DOWN))
        if not (loader := libraries.loader(self._access.environment)):
            return Result(fault=Fault("unsupported", f"{libraries.LOADER} is not installed"))
        settings: dict[str, list[str]] = {"in_files": [], "in_variable": []}
        for driver in group or ():
            by_variable = driver.registered_in == "OCL_ICD_FILENAMES"
            settings["in_variable" if by_variable else "in_files"].append(driver.path or "")
        request = Request("together", settings={} if group is None else settings)
        with self._access.loader(loader, self._software, watcher or self._watcher) as supervisor:
            return supervisor.ask(request, "listing devices").result

    def outcome(self, of_all: Result) -> Together | None:
        if not of_all.fault:
            return Together(self._digest)
        if of_all.fault.kind == "barred":
            return Together(self._digest, [driver.library for driver in self._drivers], WENT_DOWN)
        if of_all.fault.kind != "crash":
            return None
        culprits = self._fewest()
        # A fault that does not come again is no conflict. The next probe looks once more.
        if fault := self._crash(culprits):
            return Together(self._digest, [driver.library for driver in culprits], fault.reason)
        return None

    def _crash(self, group: Sequence[Driver], watcher: Watcher | None = None) -> Fault | None:
        fault = self.listing(group, watcher).fault
        return fault if fault and fault.kind == "crash" else None

    def _fewest(self) -> list[Driver]:
        """Each round leaves out each driver in turn, side by side."""
        from clinfo_plus.children import parallel

        group = self._drivers
        while len(group) > 1:
            rests = [[other for other in group if other is not driver] for driver in group]
            crashes = parallel.each(rests, self._crash, self._watcher)
            needed = [driver for driver, crash in zip(group, crashes, strict=True) if not crash]
            if needed == group:
                break
            if needed and self._crash(needed):
                return needed
            group = next(rest for rest, crash in zip(rests, crashes, strict=True) if crash)
        return group


def _digest(drivers: Sequence[Driver], environment: Mapping[str, str]) -> str:
    files = [libraries.loader(environment), *(driver.path for driver in drivers)]
    stamps = libraries.stamps(filter(None, files))
    return digest(stamps, sorted((driver.library, driver.setup) for driver in drivers))


def describe(together: Together) -> str:
    *others, last = together.conflict
    if not others:
        return f"{last} works in our test, but fails under the system's loader {together.reason}"
    names = f"{', '.join(others)} and {last}"
    if together.reason == WENT_DOWN:
        return f"{WENT_DOWN} while {names} were being loaded together"
    return f"{names} work alone, but fail together {together.reason}"


def dangers(survey: Survey) -> Iterator[str]:
    """What stops ordinary programs, however sound the devices are."""
    for driver in survey.drivers:
        if driver.status == "failed" and driver.crashed:
            yield f"{driver.library} crashes or hangs the programs that load it. {USE_RUN}"
    if survey.together and survey.conflict:
        yield f"{describe(survey.together).rstrip('.')}. {USE_RUN}"
