"""Bringing a profile up to date.

The modules that start children are imported only when there is work for one, which keeps a
probe with nothing to do nearly as quick as a read.
"""

import contextlib
import functools
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from clinfo_plus.errors import InputError, NoProfileError
from clinfo_plus.host import discovery, fingerprint
from clinfo_plus.host.config import Config
from clinfo_plus.profile import document, files, query
from clinfo_plus.profile.model import Entry, Machine, Survey, now
from clinfo_plus.profile.store import DamagedProfileError, Store
from clinfo_plus.service import listing, naming
from clinfo_plus.service.listing import Listing
from clinfo_plus.service.plan import Planner, Request, Work
from clinfo_plus.service.watcher import Watcher

if TYPE_CHECKING:
    from clinfo_plus.service.child import Child


class Report(NamedTuple):
    survey: Survey
    written: bool
    setbacks: Sequence[str]  # passing faults, for which a good entry was kept


def probe(store: Store, config: Config, request: Request, watcher: Watcher) -> Report:
    @functools.cache
    def announce() -> None:
        watcher.note(f"waiting for another probe of {store.path}")

    def waiting() -> None:
        announce()
        watcher.pulse()

    try:
        with (
            store.locked(config.timeout, waiting),
            contextlib.closing(_Probe(store, config, request, watcher)) as attempt,
        ):
            return attempt.run()
    except OSError as error:
        raise InputError(
            f"cannot use {error.filename or store.path}: {error.strerror}. Make room or mend the "
            "permissions, or name another file with --profile."
        ) from None


class _Probe:
    def __init__(self, store: Store, config: Config, request: Request, watcher: Watcher) -> None:
        self._store, self._config, self._request, self._watcher = store, config, request, watcher
        self._environment = config.driver_environment()
        self._old = self._read_old()
        self._samples: dict[str, dict[str, object]] = {}
        self._setbacks: list[str] = []
        self._spare: Child | None = None

    def close(self) -> None:
        if self._spare:
            self._spare.close()

    def _read_old(self) -> Survey:
        store, note, old = self._store, self._watcher.note, Survey()
        try:
            old = store.read()
        except NoProfileError:
            pass
        except DamagedProfileError:
            note(f"the profile was damaged; it is now {files.set_aside(store.path, 'damaged')}")
        if store.has_stranger():
            moved = files.set_aside(store.beside(".json"), "old")
            note(f"the profile's JSON copy needs the name of a file that is now {moved}")
        if edited := store.edited(old):
            note(f"measuring {', '.join(edited)} again; set a value under `overrides` to keep it")
        devices = (e.with_progress(stale=True) if e.id in edited else e for e in old.devices)
        return old._replace(devices=tuple(devices))

    def run(self) -> Report:
        here, listings = self._list()
        listed = [entry for found in listings.values() for entry in found.devices]
        listed = naming.name_all(listed, self._old, here)
        # A mistyped name changes nothing. Under a failed driver, it may be no mistake.
        if listed and all(found.driver.status != "failed" for found in listings.values()):
            query.select(listed, self._request.device)
        planner = Planner(listed, self._old, here, self._config, self._request)
        plan = [planner.work(entry, listings[entry.driver]) for entry in listed]
        devices = [self._examine(work, listings) if work.stages else work.entry for work in plan]
        worked = {e.id for e in self._old.devices if e.status == "valid" or e.probe.once_valid}
        devices = [
            entry.with_progress(once_valid=entry.id in worked and entry.status != "valid")
            for entry in devices
        ]
        survey = Survey(
            probed_at=now(),
            default_device=query.default_id(devices, self._config.default_device),
            machine=here,
            drivers=tuple(found.driver for found in listings.values()),
            devices=tuple(devices),
        )
        if self._store.sealed and _same(survey, self._old):
            return Report(self._old, False, self._setbacks)
        self._remark_on(survey)
        samples = {**self._store.read_samples(), **self._samples}
        self._store.write(survey, {e.id: samples.get(e.id, {}) for e in devices if e.findings})
        return Report(survey, True, self._setbacks)

    def _remark_on(self, survey: Survey) -> None:
        were_full = {entry.id for entry in self._old.devices if entry.depth == "full"}
        for entry in survey.devices:
            if entry.depth == "quick" and entry.id in were_full:
                self._watcher.note(f"{entry.id} needs a full probe again for its rates and caches")
        for selector in self._config.overrides:
            if not query.matching(survey.devices, selector):
                self._watcher.note(f"the overrides for {selector!r} match no device here")

    def _list(self) -> tuple[Machine, dict[str, Listing]]:
        here = fingerprint.machine(discovery.registries(self._environment))
        view = fingerprint.view(here)
        listings, due = {}, []
        for found in discovery.discover(self._environment):
            known, will_do = listing.recall(found, self._old, self._environment, view)
            listings[known.driver.library] = known
            # Forcing one device is no reason to wake a driver that crashed.
            forced = self._request.force and not (self._request.device and not known.devices)
            if found.path and (forced or not will_do):
                due.append(known)
        if due:
            from clinfo_plus.service.asking import ask_all
            from clinfo_plus.service.child import Child

            # Python's start is an eighth of a GPU's quick probe, and can pass while we list.
            self._spare = Child(self._environment)
            asked = ask_all(due, self._config, self._store, self._request.force, self._watcher)
            # Loading NVIDIA's driver can load its kernel module and make its device nodes.
            here = fingerprint.machine(here.registries)._replace(registries=here.registries)
            for answer in asked:
                driver = answer.driver._replace(view=fingerprint.view(here))
                listings[driver.library] = answer._replace(driver=driver)
        return here, listings

    def _examine(self, work: Work, listings: dict[str, Listing]) -> Entry:
        from clinfo_plus.service.examination import examine

        found, spare, self._spare = listings[work.entry.driver], self._spare, None
        result = examine(work, found.driver, self._config, self._store, self._watcher, spare)
        driver = listing.with_libraries(found.driver, result.libraries)
        listings[driver.library] = found._replace(driver=driver)
        entry, good = result.entry, work.fallback
        if entry.probe.retry and good and not (good.probe.stale and entry.status == "valid"):
            self._setbacks.append(f"{entry.id} keeps its earlier entry: {entry.probe.retry}")
            return good
        earlier = self._store.read_samples().get(entry.id, {}) if work.finished else {}
        self._samples[entry.id] = {**earlier, **result.samples}
        return entry


def _same(new: Survey, old: Survey) -> bool:
    dated_alike = new._replace(probed_at=old.probed_at, generated_by=old.generated_by)
    return document.from_survey(dated_alike) == document.from_survey(old)
