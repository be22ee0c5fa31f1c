"""All that the caller of `run` could see, and what is known of it."""

import os
from collections.abc import Mapping, Sequence

from clinfo_plus.children.access import Access
from clinfo_plus.diagnosis import gpus, software
from clinfo_plus.diagnosis.gpus import Gpu
from clinfo_plus.diagnosis.scene import Scene
from clinfo_plus.errors import InputError, NoProfileError
from clinfo_plus.health import view
from clinfo_plus.host import config, discovery, families, job, locate, paths
from clinfo_plus.host.watcher import Watcher
from clinfo_plus.inventory import enumeration
from clinfo_plus.inventory.listing import Listing
from clinfo_plus.logs.book import Book
from clinfo_plus.profile.model import Survey
from clinfo_plus.programs import storage
from clinfo_plus.programs.candidates import Candidates
from clinfo_plus.programs.inquiry import Inquiry
from clinfo_plus.programs.setup import Wish, additions


class Outlook:
    def __init__(self, wish: Wish, memory: storage.Memory, watcher: Watcher) -> None:
        self.notes: list[str] = []
        self.config = config.load(wish.configuration)
        added = additions(self.config.environment, os.environ)
        self.repairs = job.repaired({**os.environ, **added})
        # The user's logs count even if the user has no profile, or has lost it.
        nearest = paths.named_profile(wish.profile) or storage.own_profile()
        book = Book(locate.store_at(nearest) if nearest else locate.nearest(None))
        self._access = Access(book, self.config._replace(environment=added | self.repairs), "run")
        self.environment = self._access.environment
        profiles, self.profile = self._read(wish, book)
        self.inquiry = Inquiry(self._access, profiles, self.profile, memory, watcher)
        self.registrations = discovery.discover(self.environment)
        self._found = [each for each in self.registrations if each.path]
        self._take(self.inquiry.listings(self._found))
        self._add_unregistered()

    def _read(self, wish: Wish, book: Book) -> tuple[list[Survey], Survey]:
        """Each profile, the user's first, and all of them merged with what the logs say."""
        try:
            found = locate.locate(wish.profile, judge_named=True)
        except NoProfileError:
            return [], Survey()
        except InputError as error:
            self.notes.append(f"going on without the profile: {error}")
            return [], Survey()
        if found.staleness.foreign:
            return [], Survey()
        merged = view.current(found, book).survey
        if found.staleness.reason:
            merged = merged._replace(together=None)
        return [layer.survey for layer in reversed(found.layers)], merged

    def _take(self, listings: Sequence[Listing]) -> None:
        self.listings = enumeration.named(listings, self.profile)
        self.candidates = Candidates(self.listings, self.profile, self._access)

    def unclaimed(self) -> list[Gpu]:
        """The machine's GPUs that no driver lists."""
        return [gpu for gpu in gpus.unclaimed(self.candidates.listed) if not gpu.is_given_away]

    def _add_unregistered(self) -> None:
        """A container is often given a GPU's library and nodes, but no .icd file."""
        environment = self.environment
        if storage.is_ours(environment.get("OCL_ICD_VENDORS", "")):
            return
        wanted = {family for gpu in self.unclaimed() for family in gpu.families}
        for family in sorted(wanted - {families.name_of(each.library) for each in self._found}):
            found = software.library(family, environment)
            unwanted = software.turned_off(family, environment)
            if found and not (unwanted or any(software.redirected(family, environment))):
                self._found.append(found)
                self._take([*self.listings, *self.inquiry.listings([found])])

    def ask_again(self) -> None:
        # Asking a driver that hangs takes long, so it must be able to help.
        hope = bool(self.unclaimed() or self.candidates.unseen or not self.candidates.usable)
        self._take(self.inquiry.again(self._found, self.listings, crashed_too=hope))

    def scene(self) -> Scene:
        def ask(listing: Listing, environment: Mapping[str, str]) -> Listing:
            return self.inquiry.under([self._found[self.listings.index(listing)]], environment)[0]

        return Scene(self.environment, self.registrations, self.listings, ask)
