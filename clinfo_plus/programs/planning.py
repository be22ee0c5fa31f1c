"""Working out what a program should see, and the variables that show it just that."""

import os
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from clinfo_plus.children.access import Access
from clinfo_plus.diagnosis import chain, gpus, software, variables
from clinfo_plus.diagnosis.scene import Scene
from clinfo_plus.errors import DeviceError, InputError, NoProfileError
from clinfo_plus.health import view
from clinfo_plus.host import (
    config,
    discovery,
    families,
    fingerprint,
    job,
    libraries,
    locate,
    paths,
    sharing,
)
from clinfo_plus.host.watcher import Watcher
from clinfo_plus.inventory import conflicts, enumeration
from clinfo_plus.inventory.listing import Listing
from clinfo_plus.logs.book import Book
from clinfo_plus.profile import cards, query
from clinfo_plus.profile.model import WENT_DOWN, Entry, Survey
from clinfo_plus.programs import masks, storage
from clinfo_plus.programs.choice import Candidates
from clinfo_plus.programs.environment import Setup, Wish, additions
from clinfo_plus.programs.hiding import Hiding
from clinfo_plus.programs.inquiry import Inquiry
from clinfo_plus.programs.storage import Memory, Remembered

_MOST_REASONS = 4
_DOCTOR = "`clinfo-plus doctor` says more"


def remembered(wish: Wish, memory: Memory, key: str, watcher: Watcher) -> Setup:
    """The ranks of a job start together, and only one of them needs to ask the drivers."""

    def work() -> Any:
        plan = _Plan(wish, memory, watcher)
        found = plan.setup()
        memory.put(
            key, Remembered([plan.registries, *found], plan.inquiry.until, plan.inquiry.files)
        )
        return found

    lock = memory.path(key, ".lock")
    return Setup(*(sharing.once(lock, work, watcher.pulse)[0] if lock else work()))


class _Plan:
    def __init__(self, wish: Wish, memory: Memory, watcher: Watcher) -> None:
        self._wish, self._watcher, self._notes = wish, watcher, list[str]()
        self._config = config.load(wish.configuration)
        added = additions(self._config.environment, os.environ)
        self._repairs = job.repaired({**os.environ, **added})
        # The user's logs count even if the user has no profile, or has lost it.
        nearest = paths.named_profile(wish.profile) or storage.own_profile()
        book = Book(locate.store_at(nearest) if nearest else locate.nearest(None))
        settings = self._config._replace(environment=added | self._repairs)
        self._access = Access(book, settings, "run")
        self._environment = self._access.environment
        profiles, self._profile = self._read(book)
        self.inquiry = Inquiry(self._access, profiles, self._profile, memory, watcher)
        self.registries = fingerprint.machine(discovery.registries(self._environment)).registries
        self._registrations = discovery.discover(self._environment)
        self._found = [each for each in self._registrations if each.path]
        self._look(self.inquiry.listings(self._found))

    def _read(self, book: Book) -> tuple[list[Survey], Survey]:
        """Each profile, the user's first, and all of them merged with what the logs say."""
        try:
            found = locate.locate(self._wish.profile, judge_named=True)
        except NoProfileError:
            return [], Survey()
        except InputError as error:
            self._notes.append(f"going on without the profile: {error}")
            return [], Survey()
        if found.staleness.foreign:
            return [], Survey()
        merged = view.current(found, book).survey
        if found.staleness.reason:
            merged = merged._replace(together=None)
        return [layer.survey for layer in reversed(found.layers)], merged

    def _look(self, listings: Sequence[Listing]) -> None:
        self._listings = enumeration.named(listings, self._profile)
        self._candidates = Candidates(self._listings, self._profile, self._access)

    def setup(self) -> Setup:
        self._add_unregistered()
        first = self._first()
        if not first or self._passed_over(first):
            # Asking a driver that hangs takes long, so it must be able to help.
            hope = bool(self._lacking() or self._candidates.unseen or not self._candidates.usable)
            self._look(self.inquiry.again(self._found, self._listings, crashed_too=hope))
            first = self._first() or self._without_the_wanted()
        if why := self._passed_over(first):
            self._notes.append(f"using {first.id}, since {why}")
        shown = self._shown(first)
        hiding = self._hiding(first, shown)
        self._notes += [*hiding.notes, *self._bundled(shown)]
        names = [self._name(each) for each in shown]
        return Setup(names, self._config.environment, self._repairs | hiding.masks, self._notes)

    def _add_unregistered(self) -> None:
        """A container is often given a GPU's library and nodes, but no .icd file."""
        if storage.is_ours(self._environment.get("OCL_ICD_VENDORS", "")):
            return
        registered = {families.name_of(each.library) for each in self._found}
        for family in sorted(self._lacking() - registered):
            found = software.library(family, self._environment)
            if found and not any(software.redirected(family, self._environment)):
                self._found.append(found)
                self._look([*self._listings, *self.inquiry.under([found], self._environment)])
                self.inquiry.files |= self._listings[-1].driver.files

    @property
    def _selector(self) -> str | None:
        chosen = self._wish.device, self._config.default_device, self._profile.default_setting
        return next((selector for selector in chosen if selector is not None), None)

    def _default(self) -> Entry | None:
        name = self._selector or self._profile.default_device or ""
        return next(iter(query.matching(self._candidates.known, name)), None)

    def _has_gpu(self) -> bool:
        known = any(entry.type == "gpu" for entry in self._candidates.known)
        return known or any(not gpu.is_given_away for gpu in gpus.of_machine())

    def _first(self) -> Entry | None:
        """None if the program would have to do without the device or the GPU that is wanted."""
        candidates, default, selector = self._candidates, self._default(), self._selector
        first = None if selector is None else candidates.named(selector)
        if not first and self._wish.device is None and (default or selector is None):
            first = candidates.best(default)
            if not first or (first.type != "gpu" and self._has_gpu()):
                return None
            if selector is not None and default and default.type != first.type:
                return None
        return first

    def _lacking(self) -> set[str]:
        """The families of drivers that could use a GPU which no driver lists."""
        return {name for gpu in gpus.unclaimed(self._candidates.listed) for name in gpu.families}

    def _passed_over(self, first: Entry) -> str | None:
        """Why the program does not get the device that it normally would."""
        default = self._default()
        if self._wish.device is not None or (first.type != "gpu" and self._wish.all):
            return None
        if default and default.id != first.id:
            why = self._candidates.why_not(default)
            if why or (default.driver != first.driver and default in self._candidates.unseen):
                return why or f"{default.driver} does not list {default.id} here"
        failed = (each.driver for each in self._listings if each.driver.status == "failed")
        needed = (d for d in failed if families.name_of(d.library) in self._lacking())
        return next((f"{d.library} failed {d.reason}" for d in needed if not default), None)

    def _without_the_wanted(self) -> Entry:
        """Only a caller who asked for every device gets what is left."""
        candidates, selector = self._candidates, self._selector
        wanted = [entry for entry in candidates.known if entry.type == "gpu" or not self._has_gpu()]
        if selector is not None:
            wanted = query.matching(candidates.known, selector)
            if not wanted and candidates.known and selector.strip().casefold() != "gpu":
                query.select(candidates.known, selector)
        reasons = [*dict.fromkeys(self._reasons(wanted))][:_MOST_REASONS]
        if self._wish.all and self._wish.device is None and (rest := candidates.best(None)):
            self._notes += [*reasons, f"no GPU can be used, so the program gets {rest.id}"]
            return rest
        for reason in reasons:
            self._watcher.note(reason)
        what = "GPU" if self._has_gpu() else "device"
        what = what if selector is None else f"device that matches {selector!r}"
        has_cpu = any(entry.type == "cpu" for entry in candidates.usable)
        other = " To use the CPU, add --device cpu." if has_cpu else ""
        raise DeviceError(f"no {what} can be used. {_DOCTOR}.{other}")

    def _reasons(self, wanted: Sequence[Entry]) -> Iterator[str]:
        def ask(listing: Listing, environment: Mapping[str, str]) -> Listing:
            found = self._found[self._listings.index(listing)]
            return self.inquiry.under([found], environment)[0]

        known = [why for entry in wanted if (why := self._candidates.why_not(entry))]
        yield from known
        if wanted and len(known) == len(wanted):
            return
        scene = Scene(self._environment, self._registrations, self._listings, ask)
        hidden = variables.hidden(scene)
        yield from (each.diagnosis.problem for each in hidden)
        explained = [entry for each in hidden for entry in each.devices]
        links = [diagnosis.problem for _, diagnosis in chain.diagnoses(scene, explained)]
        yield from links
        for entry in () if hidden or links else (e for e in wanted if e in self._candidates.unseen):
            names = [name for name in discovery.REDIRECTIONS if name in self._environment]
            registered = any(each.library == entry.driver for each in self._found)
            cause = f", which {names[0]} hides" if names and not registered else ""
            yield f"{entry.id} is not listed here by {entry.driver}{cause}"

    def _shown(self, first: Entry) -> list[Listing]:
        """The drivers, in the order that the program gets them."""
        usable = self._candidates.usable
        working = [each for each in self._listings if any(e in usable for e in each.devices)]
        shown = sorted(working, key=lambda each: (first not in each.devices, *_rank(each, usable)))
        if not self._wish.all:
            return shown[:1]
        known = self._profile.together
        while len(shown) > 1:
            names = {each.driver.library for each in shown}
            # After the machine went down, no two of those drivers are tried together again.
            down = known and known.reason == WENT_DOWN and len(names & {*known.conflict}) > 1
            applies = down or (known and known.conflict and names >= {*known.conflict})
            found = (
                known
                if applies
                else self.inquiry.together([e.driver for e in shown], self._environment)
            )
            culprits = [
                each for each in shown[1:] if found and each.driver.library in found.conflict
            ]
            if not (found and culprits):
                break
            shown.remove(culprits[-1])
            self._notes.append(
                f"leaving out {culprits[-1].driver.library}: {conflicts.describe(found)}"
            )
        return shown

    def _hiding(self, first: Entry, shown: Sequence[Listing]) -> Hiding:
        alone = self._wish.device is not None and not self._wish.all
        # These drivers' variables bind CUDA and HIP programs too, even if they are not shown.
        compute = [e for e in self._listings if families.name_of(e.driver.library) in masks.COMPUTE]
        shares = []
        for listing in [*shown, *(each for each in compute if each not in shown)]:
            kept = [entry for entry in listing.devices if entry in self._candidates.usable]
            if first in kept:
                kept = [first, *(entry for entry in kept if entry != first and not alone)]
            shares.append((listing, kept))
        hiding = Hiding(self._candidates, self.inquiry, self._environment)
        for listing, kept in shares:
            before = dict(hiding.masks)
            hiding.keep(listing, kept, alone=alone and first in kept)
            # Two drivers can read one variable.
            if not hiding.shows(shown[0], first):
                hiding.masks = before
        for listing, kept in shares:
            hiding.admit(listing, kept)
        hiding.guard_compute(self._listings)
        return hiding

    def _bundled(self, shown: Sequence[Listing]) -> Iterator[str]:
        place = discovery.bundled_registry()
        for each in (each for each in self._listings if each not in shown):
            if place and os.path.dirname(each.driver.registered_in or "") == place:
                yield f"{each.driver.library} cannot be hidden from the pyopencl that it came with"

    def _name(self, listing: Listing) -> str:
        """As it is registered if that finds the same file, since a 32-bit program needs another."""
        name, path = listing.driver.library, listing.driver.path or ""
        search = libraries.search_path(self._environment)
        portable = all(map(os.path.isabs, [name] if "/" in name else search))
        return name if portable and libraries.resolve(name, search) == path else path


def _rank(listing: Listing, usable: Sequence[Entry]) -> tuple[bool, bool]:
    """GPUs come first, and interpreters last."""
    devices = [entry for entry in listing.devices if entry in usable]
    return all(entry.type != "gpu" for entry in devices), all(map(cards.is_interpreter, devices))
