"""Bringing a profile up to date.

The modules that start children are imported only when there is work for one, which keeps a
probe with nothing to do nearly as quick as a read.
"""

import contextlib
from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

from clinfo_plus.children.access import Access
from clinfo_plus.errors import Error, InputError, NoProfileError
from clinfo_plus.health import view
from clinfo_plus.host import fingerprint, locate, writing
from clinfo_plus.host.config import Config
from clinfo_plus.host.watcher import Watcher
from clinfo_plus.inventory import conflicts, listing, stock, visibility
from clinfo_plus.inventory.listing import Listing
from clinfo_plus.logs.book import Book
from clinfo_plus.probing import planning, settings
from clinfo_plus.probing.planning import Scope, Situation
from clinfo_plus.profile import cards, catalog, document, files, query, records
from clinfo_plus.profile.audits import Account
from clinfo_plus.profile.model import EMPTY, Entry, Survey, now
from clinfo_plus.profile.store import DamagedProfileError, Store


class ProbeReport(NamedTuple):
    survey: Survey
    written: bool
    setbacks: Sequence[str]  # transient faults, for which a device kept its earlier entry
    audits: Mapping[str, Mapping[str, Account]] = EMPTY  # by id and area, what this run found


def probe(store: Store, config: Config, scope: Scope, watcher: Watcher) -> ProbeReport:
    if store.role == "user":
        writing.wait_for_system(config, watcher)
    with (
        writing.lock(store, config.timeout, watcher),
        contextlib.closing(_Probing(store, config, scope, watcher)) as run,
    ):
        return run.perform()


class _Probing:
    def __init__(self, store: Store, config: Config, scope: Scope, watcher: Watcher) -> None:
        self._store, self._config, self._scope, self._watcher = store, config, scope, watcher
        self._old = self._saved = self._read_old()
        self._earlier = {entry.id: entry for entry in self._old.devices}
        shared = locate.system_layer() if store.role == "user" else None
        self._system = {entry.id: entry for entry in shared.survey.devices} if shared else {}
        self._system_settings = shared.survey.settings if shared else None
        self._book = Book(store, writing=True).bind(self._old)
        self._access = Access(
            self._book, config, "probe", force=scope.force, lifts_bars=scope.is_anew
        )
        self._samples: dict[str, dict[str, Any]] = {}
        self._setbacks: list[str] = []
        self._areas: dict[str, Sequence[str]] = {}  # by id, what is to be audited
        self._audits: dict[str, Mapping[str, Account]] = {}
        self._written = self._asked = False

    def close(self) -> None:
        self._access.close()

    def _read_old(self) -> Survey:
        try:
            return self._store.read()
        except NoProfileError:
            return Survey()
        except DamagedProfileError:
            moved = self._store.path.rename(files.free_name(self._store.path, "damaged"))
            self._watcher.note(f"the profile was damaged; it is now {moved}")
            return Survey()

    def perform(self) -> ProbeReport:
        system = [*self._system.values()]
        self._inventory = stock.take(self._access, self._old, system, self._must_ask, self._ask)
        listed, listings = self._inventory.devices, self._inventory.listings
        # Selectors mean what they mean to readers, however few devices this process sees.
        known = [*(self._system | {entry.id: entry for entry in listed}).values()]
        # A mistyped name changes nothing. Under a failed driver, it may be no mistake.
        if listed and all(found.driver.status != "failed" for found in listings.values()):
            query.select(known, self._scope.device)
        for remark in settings.unmatched(known, self._config):
            self._watcher.note(remark)
        self._applied = settings.Applied(known, self._config)
        self._chosen = self._choose(known)
        self._past = self._last_entries(listed)
        anew = self._scope.is_anew and not self._scope.device
        self._together = conflicts.updated(
            self._old, [*listings.values()], self._access, self._watcher, anew=anew
        )

        self._book.bind(Survey(machine=self._inventory.machine, devices=tuple(listed)))
        plans = [planning.plan(self._situation(entry), self._scope) for entry in listed]
        devices = [entry for entry, _ in plans]
        self._note_sightings(listed)
        due = [(index, start) for index, (_, start) in enumerate(plans) if start]
        for index, start in due:
            devices[index] = self._update(start, devices[index], cards.twin(start, devices))
            # Save each device as it finishes, in case the run is interrupted.
            if index != due[-1][0]:
                self._save(devices)
        self._save(devices)
        for index, entry in enumerate(devices):
            if self._areas.get(entry.id) and query.is_trusted(self._remembering(entry)):
                devices[index] = self._audit(entry)
                self._save(devices)
        for entry in devices:
            if entry.depth == "quick" and self._earlier.get(entry.id, entry).depth == "full":
                self._watcher.note(f"{entry.id} needs a full probe again for its rates and caches")
        return ProbeReport(self._saved, self._written, self._setbacks, self._audits)

    def _must_ask(self, known: Listing) -> bool:
        if self._scope.force and not (self._scope.device or self._scope.only):
            return True
        if self._scope.asks_again and listing.may_recover(known.driver):
            return True
        # Neither an edit nor forcing a part of the probe is a reason to load a driver that crashed.
        doubted = self._scope.is_anew or not self._store.intact or self._may_have_changed(known)
        # Another release may have put other questions to it.
        doubted |= self._old.generated_by != Survey().generated_by
        return known.driver.status != "failed" and doubted

    def _may_have_changed(self, known: Listing) -> bool:
        """Whether it may list other cards now, although the machine looks the same.

        A card can be swapped for its like over a reboot, and one that was lost can come back.
        """
        book, library = self._book, known.driver.library
        selection = fingerprint.selection(library, self._access.environment)
        for entry in (e for e in self._old.devices if e.driver == library):
            if entry.probe.selection != selection or (entry.probe.absent and not entry.probe.retry):
                continue
            lost = any(finding.state == "missing" for finding in book.findings(entry, own=True))
            unseen = entry.type != "cpu" and not book.was_seen_in_this_boot(entry, own=True)
            if lost or unseen or entry.probe.absent or book.is_forgotten(entry):
                return True
        return False

    def _note_sightings(self, devices: Sequence[Entry]) -> None:
        for entry in (entry for entry in devices if self._is_in_reach(entry)):
            skipped = entry.id in self._applied.skipped
            if self._inventory.listings[entry.driver].answered:
                variables = fingerprint.cache_key(entry.driver, self._access.environment)
                self._book.see(entry.with_state(skipped=skipped), "probe", variables)
            elif (seen := self._book.seen(entry)).skipped != skipped:
                self._book.add(entry, [seen._replace(id="", at="", skipped=skipped)], "probe")
        self._save_logs()

    def _save_logs(self) -> None:
        """The profile is only a view of them, so it must not get ahead."""
        self._book.save()
        if failure := self._book.own.failure:
            raise InputError(f"{failure}. Make room, or correct the permissions.")

    def _ask(self, due: Sequence[Listing]) -> list[Listing]:
        from clinfo_plus.inventory import enumeration

        # Python's start is an eighth of a GPU's quick probe, and can pass while we list.
        if not all(listing.may_recover(each.driver) for each in due):
            for role in ("driver", "loader")[: len(due)]:
                self._access.start_early(role)
        self._asked = True
        return enumeration.ask_all(due, self._access, self._watcher)

    def _choose(self, known: Sequence[Entry]) -> Collection[str]:
        if self._scope.when_idle is not None:
            return self._scope.when_idle
        selector = self._scope.device
        return {e.id for e in (known if selector is None else query.matching(known, selector))}

    def _last_entries(self, listed: Sequence[Entry]) -> dict[str, Entry]:
        """By id. A device is absent for a while if one driver goes before the next comes."""
        earlier = dict(self._earlier)
        for path in reversed(self._store.history()):
            if all(entry.id in earlier for entry in listed):
                break
            with contextlib.suppress(Error):
                earlier = {entry.id: entry for entry in Store(path).read().devices} | earlier
        return earlier

    def _is_in_reach(self, entry: Entry) -> bool:
        if entry.probe.absent or entry.id in self._inventory.hidden:
            return False
        return self._inventory.listings[entry.driver].driver.status != "failed"

    def _situation(self, listed: Entry) -> Situation:
        found = self._inventory.listings.get(listed.driver)
        mark = fingerprint.device(listed, found.driver, self._inventory.machine) if found else ""
        bar = self._access.bar_on_card(listed)
        return Situation(
            listed=listed,
            old=self._earlier.get(listed.id),
            system=self._system.get(listed.id),
            fingerprint=mark,
            same_files=bool(found and found.same_files),
            in_reach=self._is_in_reach(listed),
            chosen=listed.id in self._chosen,
            skipped_by=self._applied.skipped.get(listed.id),
            overrides=self._applied.overrides[listed.id],
            bars=self._access.bars(listed.with_state(fingerprint=mark)),
            barred=bar.reason if bar else None,
        )

    def _update(self, start: Entry, fallback: Entry, twin: Entry | None) -> Entry:
        from clinfo_plus.health import probed
        from clinfo_plus.probing.update import Update

        found = self._inventory.listings[start.driver]
        scope, self._asked = self._scope, True
        with self._access.device(start, self._watcher, found.driver) as device:
            update = Update(device, scope, self._applied.overrides[start.id], self._watcher, twin)
            entry = update.run()
            if entry and update.samples and entry.status == "valid" and not scope.only:
                anew = scope.is_anew and "self_test" in update.samples
                probed.conclude(
                    device, entry, self._book, scope.depth, anew, self._config, self._watcher
                )
        driver = listing.with_libraries(found.driver, device.libraries)
        self._inventory.listings[driver.library] = found._replace(driver=driver)

        failure = records.first_failure(entry) if entry else None
        if failure and failure.outcome == "postponed" and fallback.status == "valid":
            entry, update.setbacks["first_kernel"] = None, failure.reason or ""
        for name, reason in update.setbacks.items():
            if catalog.PROBES[name].essential:
                self._setbacks.append(f"{start.id} keeps its earlier entry: {reason}")
            else:
                self._watcher.note(f"{start.id} keeps its earlier values from {name}: {reason}")
        if entry:
            self._samples[entry.id], self._areas[entry.id] = update.samples, update.areas
        return entry or fallback

    def _audit(self, entry: Entry) -> Entry:
        from clinfo_plus.auditing.crew import Crew
        from clinfo_plus.probing import auditing

        driver, wanted = self._inventory.listings[entry.driver].driver, self._applied.overrides
        with Crew(self._access, entry, driver, self._watcher) as crew:
            areas, names = self._areas[entry.id], self._scope.audit or ()
            entry, accounts, setback = auditing.run(crew, entry, areas, names, wanted[entry.id])
        self._audits |= {entry.id: accounts} if accounts else {}
        self._setbacks += [setback] if setback else []
        return entry

    def _remembering(self, entry: Entry) -> Entry:
        """The entry with what outlasts its fingerprint, and with the user's part in it."""
        entry = view.applied(self._book, entry, own=True)
        old = self._earlier.get(entry.id)
        worked = old.status == "valid" or old.probe.once_valid if old else entry.probe.once_valid
        past = self._past.get(entry.id)
        entry = entry.with_state(
            once_valid=worked and entry.status != "valid",
            once_full=bool(past and records.had_full_probe(past) and entry.depth != "full"),
            once_audited=bool(past and records.has_lost_an_audit(entry, past)),
        )
        if self._store.role != "user":
            return entry.with_state(own_settings=[], system_settings=None)
        # An override cannot be tested on a device that is out of view, or was not chosen.
        behind = any(self._applied.pending(entry))
        return entry.with_state(
            own_settings=self._applied.own_settings(entry),
            system_settings=settings.PENDING
            if behind and self._system_settings
            else self._system_settings,
        )

    def _save(self, devices: Sequence[Entry]) -> None:
        self._save_logs()
        if self._asked:
            # A check that ran meanwhile could not get the lock, and left its findings to us.
            self._book.refresh()
        devices = [*map(self._remembering, devices)]
        machine, configured = self._inventory.machine, self._config.default_device
        # Other shells read a user's profile too, and must not take the CPU for a hidden GPU.
        in_doubt = self._store.role and machine.narrowed_by and visibility.has_gpu(machine)
        survey = Survey(
            probed_at=now(),
            default_device=None
            if in_doubt and not configured
            else query.default_id(devices, configured),
            machine=machine,
            drivers=tuple(found.driver for found in self._inventory.listings.values()),
            devices=tuple(devices),
            default_setting=configured,
            default_is_own=self._store.role == "user" and "default_device" in self._config.own,
            settings=settings.digest(self._config) if self._store.role == "system" else None,
            together=self._together,
        )
        if (self._written or writing.is_whole(self._store)) and _same(survey, self._saved):
            return
        if not self._written:
            writing.keep_foreign(self._store, self._old.machine, machine, self._watcher)
        stored = self._store.read_samples()
        samples = {
            entry.id: {
                name: taken
                for name, taken in {
                    **stored.get(entry.id, {}),
                    **self._samples.get(entry.id, {}),
                }.items()
                if name in entry.probe.records and taken is not None
            }
            for entry in devices
        }
        writing.save(self._store, survey, samples, self._watcher, first=not self._written)
        self._saved, self._written = survey, True


def _same(new: Survey, old: Survey) -> bool:
    dated_alike = new._replace(probed_at=old.probed_at)
    return document.from_survey(dated_alike) == document.from_survey(old)
