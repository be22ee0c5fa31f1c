"""The one place that decides whether a driver may be loaded, and a device opened.

Every command gets its children here, so each is journalled and none can get past a bar.
"""

import contextlib
import copy
import threading
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from clinfo_plus.children import presence
from clinfo_plus.host import families, fingerprint, hardware, job, libraries, pocl, trouble
from clinfo_plus.host.config import Config
from clinfo_plus.host.watcher import Watcher
from clinfo_plus.logs import events
from clinfo_plus.logs.book import Book
from clinfo_plus.logs.journal import Journal
from clinfo_plus.logs.shelf import sighting
from clinfo_plus.profile import cards, query, records
from clinfo_plus.profile.files import digest
from clinfo_plus.profile.model import EMPTY, WENT_DOWN, Driver, Entry
from clinfo_plus.profile.protocol import Fault, Request
from clinfo_plus.profile.records import USE_FORCE, Bars

if TYPE_CHECKING:
    # A probe with nothing to do starts no child, and has no time to import what does.
    from clinfo_plus.children.child import Child
    from clinfo_plus.children.device import Device
    from clinfo_plus.children.supervisor import Supervisor

_HEALTH_COMMANDS = ("check", "burn", "bug-report")
_TOGETHER = "all drivers"  # the subject of a journal
# Finding two drivers that hang together takes several tries, and each of them has answered alone.
_LOADER_SECONDS = 60


class Access:
    def __init__(
        self,
        book: Book,
        config: Config,
        command: str,
        *,
        force: bool = False,
        lifts_bars: bool = False,
        job_variables: Mapping[str, str] = EMPTY,
    ) -> None:
        """`force` is for any forced probe, and `lifts_bars` for a whole one.

        With a job's variables, only that job's cards are opened.
        """
        self.book, self.config, self._command = book, config, command
        self.force, self._lifts_bars, self._job = force, lifts_bars, job_variables
        self.environment = job.for_drivers(config.driver_environment(), job_variables)
        self.timeout = config.timeout
        if command in _HEALTH_COMMANDS:
            # Their steps are far shorter than a probe's, and a job may be waiting for them.
            self.timeout = max(config.timeout / 4, min(config.timeout, 30))
            self.environment = trouble.with_room(self.environment)
        self._listings: dict[str, Sequence[Entry] | None] = {}
        self._listing_lock = threading.Lock()
        self._spares: dict[str, Child] = {}  # by role

    def start_early(self, role: str) -> None:
        """Start the child for the next device, or the next "loader". It loads no driver yet."""
        from clinfo_plus.children import child

        with contextlib.suppress(child.ChildLostError):
            self._spares[role] = self._spares.get(role) or child.Child(self.environment, role)

    def close(self) -> None:
        """End any child that was started early and not needed."""
        while self._spares:
            self._spares.popitem()[1].close()

    def took_the_machine_down(self, driver: Driver) -> bool:
        if self.force:
            return False
        bars = self.book.bars(driver.path or "", [_software(driver)])
        return bool(driver.went_down or bars.steps)

    def driver(self, driver: Driver, watcher: Watcher) -> "Supervisor":
        """For listing its devices. The caller has asked `took_the_machine_down`."""
        from clinfo_plus.children.supervisor import Supervisor

        if self.force:
            self.book.own.forgive(driver.path or "")
        journal = self._journal(driver.path or "", {"fingerprint": _software(driver)})
        return Supervisor(driver, self.environment, self.timeout, watcher, journal)

    def took_it_down_together(self, drivers: str) -> bool:
        """`drivers` is a digest of a set of them."""
        return not self._lifts_bars and bool(self.book.bars(_TOGETHER, [drivers]).steps)

    def loader(self, path: str, drivers: str, watcher: Watcher) -> "Supervisor":
        """For listing several drivers at once. The caller has asked `took_it_down_together`."""
        from clinfo_plus.children.supervisor import Supervisor

        if self._lifts_bars:
            self.book.own.forgive(_TOGETHER)
        journal = self._journal(_TOGETHER, {"fingerprint": drivers})
        loader = Driver(libraries.LOADER, "ok", path=path)
        timeout = min(self.timeout, _LOADER_SECONDS)
        spare = self._spares.pop("loader", None)
        return Supervisor(loader, self.environment, timeout, watcher, journal, spare, "loader")

    def device(self, entry: Entry, watcher: Watcher, driver: Driver | None = None) -> "Device":
        """If the device may not be opened, every request to it gives the reason as its fault."""
        from clinfo_plus.children.device import Device

        if self.force:
            self.book.own.forgive(entry.id)
        driver = driver or self.book.survey.driver_of(entry) or Driver(entry.driver, "failed")
        return Device(self, entry, driver, watcher, self._spares.pop("driver", None))

    def is_skipped(self, entry: Entry) -> bool:
        """An index means what it does to readers, however few devices this process sees."""
        devices = [
            *{e.id: e for e in (*self.book.shared_devices, *self.book.survey.devices)}.values()
        ]
        named = (query.matching(devices, selector) for selector in self.config.skip)
        return any(entry.id == each.id for matches in named for each in matches)

    def bar_on_card(self, entry: Entry) -> Fault | None:
        """A user's forced probe does not lift a bar in the system's log."""
        own = self.book.log(entry).events
        for finding in (finding for finding in self.book.findings(entry) if finding.barred):
            if not (self._lifts_bars and finding.id in own):
                who = "" if finding.id in own else ", as root"
                return Fault("barred", f"{WENT_DOWN} during a {finding.by}. {USE_FORCE}{who}")
        return None

    def refusal(self, entry: Entry, driver: Driver) -> Fault | None:
        """Why the device must not be opened."""
        if self.is_skipped(entry):
            return Fault("hidden", "the configuration skips it")
        if bar := self.bar_on_card(entry):
            return bar
        if self.took_the_machine_down(driver):
            return Fault("barred", f"{WENT_DOWN} while its driver was loading. {USE_FORCE}")
        failure = records.first_failure(records.with_bars(entry, self.bars(entry)))
        if failure and failure.outcome == "barred" and not self.force:
            return Fault("barred", failure.reason or "it is barred")
        if self._job and entry.type != "cpu" and not job.narrows(self._job, driver.library):
            return Fault("hidden", "it may be another job's")
        if not driver.path:
            return Fault("host", "its driver is not installed, or is not registered properly")
        if self._command in _HEALTH_COMMANDS and families.name_of(driver.library) == "pocl":
            # Without these it lists nothing, or gives wrong data and no error.
            if not pocl.has_linker(self.environment):
                return Fault("host", "PoCL links each kernel with ld, which is not on PATH")
            if not pocl.has_usable_cache(self.environment):
                return Fault("host", "PoCL cannot write and run kernels in its cache")
        return None

    def bars(self, entry: Entry) -> Bars:
        """On single probes and kernels. Those in the system's journals bind a user too."""
        marks = [
            e.probe.fingerprint for e in (entry, *self.book.shared_devices) if e.id == entry.id
        ]
        return self.book.bars(entry.id, marks)

    def journal_of(self, entry: Entry) -> Journal | None:
        seen = sighting(entry, self.book.survey.machine)._replace(id="-", at="-")
        head = {"fingerprint": entry.probe.fingerprint or "", "command": self._command}
        return self._journal(entry.id, head | {"seen": events.encode(seen).decode()})

    def _journal(self, subject: str, head: Mapping[str, str]) -> Journal | None:
        """A daemon whose probes left no note could take the machine down at every boot."""
        if self._command == "list":
            return None
        return self.book.journal(subject, head, required=self._command == "probe")

    def absence(self, entry: Entry) -> Fault | None:
        """What the kernel says of a card that could not be opened. No view can hide that."""
        then = self.book.survey.machine.hardware
        expected = [seen for shelf in self.book.shelves for seen in shelf.expected()]
        place = presence.on_the_bus(self.book.seen(entry), then, hardware.accelerators(), expected)
        return {
            "gone": Fault("missing", presence.OFF_THE_BUS),
            "withdrawn": Fault("replaced", "it has been unplugged or replaced"),
        }.get(place)

    def not_opened(
        self, entry: Entry, driver: Driver, fault: Fault, listed: Sequence[Entry], watcher: Watcher
    ) -> Fault:
        """The cause behind a failure to open a device. `listed` is what its driver offered."""
        elsewhere = [each for each in listed if entry.uuid and each.uuid == entry.uuid]
        if presence.is_superseded(entry, elsewhere, self.book.survey.devices):
            return Fault("moved", f"it has moved to {elsewhere[0].pci_address or 'another place'}")
        if absence := self.absence(entry):
            return absence
        if fault.kind == "missing":
            fault = self._unlisted(entry, driver, listed, watcher)
        if fault.kind in ("missing", "error", "crash") and self.may_be_late(entry, fault.kind):
            hint = "the machine has just booted, so its driver may still be starting"
            return fault._replace(kind="late", reason=f"{fault.reason}; {hint}")
        return fault

    def may_be_late(self, entry: Entry, kind: str = "missing") -> bool:
        """Whether the machine has just booted, and the card has not yet got that far."""
        if entry.type == "cpu" or not presence.has_just_booted(self.config):
            return False
        return not self.book.was_seen_in_this_boot(entry, working=kind != "missing")

    def _unlisted(
        self, entry: Entry, driver: Driver, listed: Sequence[Entry], watcher: Watcher
    ) -> Fault:
        if fingerprint.selection(driver.library, self.environment) != entry.probe.selection:
            everything = self._list_everything(entry, driver, watcher)
            if everything is None or any(cards.is_same_device(entry, e) for e in everything):
                return Fault("hidden", "this job or shell may not see it")
            listed = everything
        if not (entry.uuid or entry.pci_address) and self._has_other_variables(entry, driver):
            return Fault("hidden", "the driver's variables are not those that it was probed with")
        if presence.is_superseded(entry, listed, self.book.survey.devices):
            return Fault("replaced", "its driver lists another device in its place")
        return Fault("missing", presence.UNLISTED)

    def _has_other_variables(self, entry: Entry, driver: Driver) -> bool:
        """Such variables can rename a device, or change how many there are."""
        if driver.setup == fingerprint.setup(driver.library, self.config):
            return False
        now = fingerprint.cache_key(driver.library, self.environment)
        return now != self.book.seen(entry).variables

    def under(self, environment: Mapping[str, str], timeout: float | None = None) -> "Access":
        """The same, for children that have other variables."""
        other = copy.copy(self)
        other.environment, other.timeout = dict(environment), timeout or self.timeout
        other._spares = {}
        return other

    def outside_the_job(self) -> "Access":
        """For listing all devices. That makes no context, so it disturbs no other job."""
        narrowing = (*families.HIDING, *self._job)
        kept = {name: value for name, value in self.environment.items() if name not in narrowing}
        return self.under(kept | dict(self.config.environment))

    def _list_everything(
        self, entry: Entry, driver: Driver, watcher: Watcher
    ) -> Sequence[Entry] | None:
        """What the driver lists in the view that the probe had, if we can have that view."""
        wide = self.outside_the_job()
        if fingerprint.selection(driver.library, wide.environment) != entry.probe.selection:
            return None
        with self._listing_lock:
            if driver.library not in self._listings:
                with wide.driver(driver, watcher) as supervisor:
                    result = supervisor.ask(Request("devices"), "listing its devices").result
                self._listings[driver.library] = None if result.fault else result.devices
            return self._listings[driver.library]


def _software(driver: Driver) -> str:
    path = driver.path or ""
    return digest(driver.setup, libraries.stamps([path]).get(path))
