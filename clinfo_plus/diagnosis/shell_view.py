"""Why the caller's programs see other devices than the drivers list alone."""

import os
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from clinfo_plus.children.access import Access
from clinfo_plus.diagnosis import drivers, software
from clinfo_plus.diagnosis.scene import Diagnosis, Scene, kind, quoted, settings
from clinfo_plus.host import discovery, families, libraries, shell
from clinfo_plus.host.watcher import Watcher
from clinfo_plus.inventory import conflicts
from clinfo_plus.inventory.conflicts import USE_RUN
from clinfo_plus.inventory.listing import Listing
from clinfo_plus.profile.model import WENT_DOWN, Entry, Survey, Together
from clinfo_plus.profile.records import USE_FORCE


class Programs:
    """What a C program gets from the system's loader, in the caller's own `environment`."""

    def __init__(self, scene: Scene, environment: Mapping[str, str], profile: Survey) -> None:
        self._scene, self._environment, self._profile = scene, environment, profile
        self.devices: Sequence[Entry] | None = None  # None if it crashes, or cannot be asked

    def diagnoses(self, access: Access, watcher: Watcher) -> Iterator[Diagnosis]:
        environment, known = self._environment, self._profile.together
        if known and known.reason == WENT_DOWN:
            yield self._conflict(known, "")
            return
        registered = {
            os.path.realpath(found.path): found.registered_in
            for found in discovery.discover(environment)
            if found.path and discovery.is_shared(found.registered_in, environment)
        }
        theirs = [
            each.driver._replace(registered_in=registered[path])
            for each in self._scene.listings
            if (path := os.path.realpath(each.driver.path or "")) in registered
        ]
        safe = conflicts.loaded_by_programs(theirs, environment)
        trial = conflicts.Trial(safe, access.under(environment), watcher)
        # The loader is left to itself only if all that it would find is known to be safe.
        result = trial.listing(None if len(safe) == len(registered) else safe)
        found = trial.outcome(result)
        if found and found.conflict:
            yield self._conflict(found, result.fault.detail if result.fault else "")
            return
        if known and known.conflict:
            problem = f"At the last probe, {conflicts.describe(known).rstrip('.')}."
            yield Diagnosis(problem, f"{USE_RUN}.\nIf you have fixed that, {USE_FORCE}.")
        if not result.fault:
            self.devices = None if any(d.crashed for d in theirs) else result.devices
            yield from self._differences(result.devices)
        elif self._scene.devices:
            absent = not libraries.loader(environment)
            fix = software.installing("ocl-icd-libopencl1") if absent else ""
            yield Diagnosis(f"C programs were not tested: {result.fault.reason}.", fix, False)

    def _conflict(self, together: Together, output: str) -> Diagnosis:
        named = [each for each in self._scene.listings if each.driver.library in together.conflict]
        offers = (
            f"To turn off {each.driver.library}, {drivers.turning_off(each.driver)}"
            for each in sorted(named, key=lambda each: len(each.devices))
        )
        problem = f"{conflicts.describe(together).rstrip('.')}."
        words = "" if output in problem else quoted(output)
        return Diagnosis(problem + words, "\n".join([f"{USE_RUN}.", *offers]))

    def _differences(self, seen: Sequence[Entry]) -> Iterator[Diagnosis]:
        if shell.MARK in self._environment:
            names = "; ".join(entry.name for entry in seen) or "no device"
            offered = {kind(entry) for entry in self._scene.devices if entry.type == "gpu"}
            outdated = not seen or bool(offered and offered.isdisjoint(map(kind, seen)))
            fix = 'Unless you chose that, run: eval "$(clinfo-plus env)"' * outdated
            problem = f"`clinfo-plus env` has set this shell's variables, and programs see {names}."
            yield Diagnosis(problem, fix, serious=outdated)
            return
        left = Counter(map(kind, seen))
        for listing in self._scene.listings:
            listed = Counter(map(kind, listing.devices))
            lacking, left = listed - left, left - listed
            if ids := [entry.id for entry in listing.devices if kind(entry) in lacking]:
                some = f"{lacking.total()} of " * (lacking.total() < len(ids))
                cause, fix, serious = self._why_unseen(listing)
                problem = f"Programs in this shell do not see {some}{', '.join(ids)}: {cause}"
                yield Diagnosis(problem, fix, serious)
        if more := [name for _, name in left.keys() - map(kind, self._scene.devices)]:
            changed = self._only_configured("")
            cause = f"the configuration sets {settings(changed, self._scene.environment)}"
            cause = cause if changed else "the loader finds a driver where we do not look"
            problem = f"Programs in this shell see {'; '.join(sorted(more))}, but a probe does not"
            yield Diagnosis(f"{problem}: {cause}.", "", serious=False)
        types = {kind(entry): entry.type for entry in self._scene.devices}
        order = [types.get(kind(entry)) for entry in seen]
        if order[:1] == ["cpu"] and "gpu" in order:
            problem = f"A program that takes the first device gets {seen[0].name}, and not the GPU."
            yield Diagnosis(
                problem, "Start it with: clinfo-plus run --device gpu -- PROGRAM", serious=False
            )

    def _only_configured(self, library: str) -> list[str]:
        """The variables that the driver has from us, and not from the shell."""
        ours = self._scene.environment
        changed = {k: v for k, v in ours.items() if self._environment.get(k) != v}
        return [*(families.selection(library, changed) or families.meant_for(library, changed))]

    def _why_unseen(self, listing: Listing) -> Diagnosis:
        driver, origin = listing.driver, listing.driver.registered_in or ""
        found = next(each for each in self._scene.registrations if each.library == driver.library)
        through_run = f"clinfo-plus run --device {listing.devices[0].id} -- PROGRAM"
        if names := self._only_configured(driver.library):
            setting = settings(names, self._scene.environment)
            fix = f"Run: export {setting}\nOr: {through_run}"
            return Diagnosis(f"only the configuration sets {setting}.", fix)
        if not discovery.is_shared(origin, self._environment):
            cause = f"only a loader beside {origin} reads that file."
            return Diagnosis(cause, f"For other programs, use: {through_run}", serious=False)
        if found.flaw:
            return Diagnosis(found.flaw, found.fix or "")
        loader = libraries.loader(self._environment)
        icd = f"{discovery.VENDORS}/{families.name_of(driver.library)}.icd"
        chosen = self._environment.get("OCL_ICD_VENDORS", "")
        if chosen and not chosen.endswith("/") and origin != "OCL_ICD_FILENAMES":
            cause = (
                f"their loader, {loader}, needs OCL_ICD_VENDORS to be a folder with a final slash."
            )
            better = {"OCL_ICD_VENDORS": f"{os.path.dirname(origin) or discovery.VENDORS}/"}
            return Diagnosis(cause, f"Run: export {settings([*better], better)}\nOr: {through_run}")
        if "/" not in origin or not (chosen or os.path.dirname(origin) == discovery.VENDORS):
            fix = f"{discovery.registering(driver.library, icd)}\nOr: {through_run}"
            return Diagnosis(f"their loader, {loader}, does not go by {origin}.", fix)
        cause = f"{driver.library} lists that only when it is loaded alone, and not under {loader}."
        return Diagnosis(cause, f"Use: {through_run}")
