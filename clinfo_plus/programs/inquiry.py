"""What each driver lists for this caller: from the profile, from memory, or by asking it."""

import time
from collections.abc import Mapping, Sequence

from clinfo_plus.children.access import Access
from clinfo_plus.host import families, fingerprint, libraries
from clinfo_plus.host.discovery import Registration
from clinfo_plus.host.watcher import Watcher
from clinfo_plus.inventory import conflicts, listing
from clinfo_plus.inventory.listing import Listing
from clinfo_plus.profile import files, protocol
from clinfo_plus.profile.model import Driver, Survey, Together
from clinfo_plus.profile.protocol import Result
from clinfo_plus.programs.storage import LONGEST_SECONDS, Memory, Remembered

# A driver has this long to answer. Before we give up on a GPU, its driver gets the second.
SHORT_SECONDS, PATIENT_SECONDS = 10, 30
# How long we remember that a driver offered nothing, and that the host kept it from answering.
_EMPTY_SECONDS, _TROUBLE_SECONDS = 3600, 60


class Inquiry:
    def __init__(
        self,
        access: Access,
        profiles: Sequence[Survey],
        profile: Survey,
        memory: Memory,
        watcher: Watcher,
    ) -> None:
        """`profile` is the `profiles` merged, with what the logs say."""
        self._access, self._profiles, self._profile = access, profiles, profile
        self._memory, self._watcher, self._here = memory, watcher, fingerprint.machine([])
        # For how long all the answers so far hold, and the libraries that they rest on.
        self.until, self.files = time.time() + LONGEST_SECONDS, dict[str, str]()
        self._hung: set[str] = set()
        self._asked: set[str] = set()

    def listings(self, found: Sequence[Registration]) -> list[Listing]:
        known = {each: self._recorded(each) for each in found}
        due = [each for each in found if not known[each]]
        asked = dict(zip(due, self.under(due, self._access.environment), strict=True))
        result = [known[each] or asked[each] for each in found]
        self.files |= {name: stamp for each in result for name, stamp in each.driver.files.items()}
        return result

    def _recorded(self, found: Registration) -> Listing | None:
        """The profile's word, if it was made in this very view and no card has gone since."""
        environment = self._access.environment
        selection = fingerprint.selection(found.library, environment)
        mine = [entry for entry in self._profile.devices if entry.driver == found.library]
        in_doubt = any(e.probe.absent or e.health.state in ("missing", "failed") for e in mine)
        for survey in self._profiles:
            known = listing.recall(found, survey, self._access.config, self._here)
            driver = known.driver
            if driver.status == "failed" and driver.crashed and known.same_files:
                return Listing(driver)
            if known.current and not in_doubt:
                seen = [e for e in known.devices if e.probe.selection == selection]
                devices = sorted(seen, key=lambda entry: entry.position)
                if driver.status == "failed":
                    return Listing(driver)
                if [entry.position for entry in devices] == [*range(len(devices))]:
                    return Listing(driver, [*map(listing.bare, devices)])
        return None

    def under(self, found: Sequence[Registration], environment: Mapping[str, str]) -> list[Listing]:
        """What each lists with those variables."""
        known = {each: self._recall(each, environment) for each in found}
        due = [each for each in found if not known[each]]
        asked = self._ask(due, environment, SHORT_SECONDS)
        return [known[each] or asked[each] for each in found]

    def again(
        self, found: Sequence[Registration], listings: Sequence[Listing], *, crashed_too: bool
    ) -> list[Listing]:
        """A driver that offered no GPU may have recovered, or only have been slow to start."""

        def may_help(driver: Driver, old: Listing) -> bool:
            if driver.crashed and not (crashed_too and driver.retry):
                return False
            just_now = driver.library in self._asked - self._hung
            return not (just_now or old.devices or driver.went_down)

        pairs = [*zip(found, listings, strict=True)]
        due = [each for each, old in pairs if may_help(old.driver, old)]
        asked = self._ask(due, self._access.environment, PATIENT_SECONDS)
        return [asked.get(each, old) for each, old in pairs]

    def _key(self, found: Registration, environment: Mapping[str, str]) -> str:
        library, config = found.library, self._access.config
        troubles = [
            e.health.at for e in self._profile.devices if e.driver == library and e.health.failing
        ]
        return files.digest(
            (library, found.path, fingerprint.setup(library, config), troubles),
            (families.read_by(library, environment), environment.get("AMD_LOG_LEVEL")),
            fingerprint.view(library, environment, self._here),
        )

    def _key_of_crash(self, found: Registration, environment: Mapping[str, str]) -> str:
        """A driver that we do not know may read any variable, but each hang costs the deadline."""
        if families.is_known(found.library):
            return self._key(found, environment)
        return files.digest(found.library, found.path, libraries.search_path(environment))

    def _recall(self, found: Registration, environment: Mapping[str, str]) -> Listing | None:
        keys = (make(found, environment) for make in (self._key, self._key_of_crash))
        if not (known := next(filter(None, map(self._memory.get, keys)), None)):
            return None
        try:
            driver, line, output = known.value
            result = protocol.decode(line.encode())
            assert isinstance(result, Result)
            recalled = Listing(Driver(*driver), result.devices, output=output)
        except (ValueError, TypeError, AttributeError, AssertionError):
            return None
        self.until = min(self.until, known.until)
        return recalled._replace(driver=recalled.driver._replace(registered_in=found.registered_in))

    def _ask(
        self, due: Sequence[Registration], environment: Mapping[str, str], seconds: float
    ) -> dict[Registration, Listing]:
        if not due:
            return {}
        from clinfo_plus.inventory import enumeration

        access = self._access.under(environment, min(seconds, self._access.timeout))
        started = time.monotonic()
        answers = enumeration.ask_anew(due, access, self._profile, self._watcher)
        slow = time.monotonic() - started >= access.timeout < self._access.timeout
        for found, answer in zip(due, answers, strict=True):
            driver = answer.driver
            self._asked.add(driver.library)
            self._hung |= {driver.library} if slow and driver.status == "failed" else set()
            lasts = LONGEST_SECONDS if answer.devices else _EMPTY_SECONDS
            if driver.retry and not driver.crashed:
                lasts = _TROUBLE_SECONDS
            line = protocol.encode(Result(devices=answer.devices)).decode()
            key = (self._key_of_crash if driver.crashed else self._key)(found, environment)
            self._remember(key, [driver, line, answer.output], lasts, driver.files)
            if driver.status == "failed":
                self._watcher.note(f"{driver.library} failed {driver.reason}")
        return dict(zip(due, answers, strict=True))

    def _remember(self, key: str, value: object, seconds: float, stamps: Mapping[str, str]) -> None:
        item = Remembered(value, time.time() + seconds, stamps)
        self._memory.put(key, item)
        self.until = min(self.until, item.until)

    def together(
        self, drivers: Sequence[Driver], environment: Mapping[str, str]
    ) -> Together | None:
        """What comes of loading them in that order from one vendors folder."""
        stamps = {name: stamp for driver in drivers for name, stamp in driver.files.items()}
        stamps |= libraries.stamps(filter(None, [libraries.loader(environment)]))
        key = files.digest([d.path for d in drivers], families.read_by("", environment))
        if known := self._memory.get(key):
            return Together(*known.value)
        access = self._access.under(environment, min(SHORT_SECONDS, self._access.timeout))
        in_files = [driver._replace(registered_in=None) for driver in drivers]
        if found := conflicts.test(in_files, access, self._watcher):
            self._remember(key, found, LONGEST_SECONDS, stamps)
        return found
