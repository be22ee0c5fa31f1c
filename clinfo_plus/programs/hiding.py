"""Finding masks that work. Each is proved by asking the driver what it lists under it."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from clinfo_plus.diagnosis import gpus
from clinfo_plus.host import families
from clinfo_plus.host.discovery import Registration
from clinfo_plus.inventory.listing import Listing
from clinfo_plus.profile import cards
from clinfo_plus.profile.model import Entry
from clinfo_plus.programs import masks, rocm
from clinfo_plus.programs.choice import Candidates, place
from clinfo_plus.programs.inquiry import Inquiry
from clinfo_plus.programs.masks import Mask, Share


def _identities(devices: Sequence[Entry]) -> Counter[object]:
    return Counter((entry.name, *place(entry)) for entry in devices)


class Hiding:
    def __init__(
        self, candidates: Candidates, inquiry: Inquiry, environment: Mapping[str, str]
    ) -> None:
        self._candidates, self._inquiry, self._environment = candidates, inquiry, environment
        self.masks: Mask = {}
        self.notes: list[str] = []

    def keep(self, listing: Listing, kept: Sequence[Entry], *, alone: bool) -> None:
        """Have the driver list just those, if it can."""
        library = listing.driver.library
        share = Share(listing.devices, kept, self._environment, alone)
        for mask in masks.choices(library, share):
            taken = any(self.masks.get(name, value) != value for name, value in mask.items())
            if not taken and self._lists(listing, mask) == _identities(kept):
                self.masks |= mask
                break

    def _lists(self, listing: Listing, mask: Mask) -> Counter[object]:
        driver, variables = listing.driver, self.masks | mask
        if not families.read_by(driver.library, variables):
            return _identities(listing.devices)
        found = Registration(driver.library, driver.registered_in or "", driver.path)
        [answer] = self._inquiry.under([found], {**self._environment, **variables})
        return _identities(answer.devices)

    def shows(self, listing: Listing, entry: Entry) -> bool:
        """Whether the device is still there under all the masks."""
        return not _identities([entry]) - self._lists(listing, {})

    def admit(self, listing: Listing, kept: Sequence[Entry]) -> None:
        """Say which devices the program will see although it should not."""
        extra = self._lists(listing, {}) - _identities(kept)
        for entry in (e for e in listing.devices if e not in kept and _identities([e]) & extra):
            why = self._candidates.why_not(entry)
            what = f"{listing.driver.library} cannot hide {entry.id}, so the program sees it too"
            self.notes.append(f"{what}. {why}" if why else what)

    def guard_compute(self, listings: Sequence[Listing]) -> None:
        """Hide broken cards from CUDA and HIP where their own OpenCL drivers have not."""
        asked = {
            families.name_of(e.driver.library) for e in listings if e.driver.status != "failed"
        }
        good, bad = self._cards(gpus.NVIDIA, "nvidia")
        if bad and "nvidia" not in asked:
            mask = masks.for_cuda(good, bad, self._environment)
            self.masks |= mask or {}
            self.notes += self._exposed(bad, "CUDA") if mask is None else []
        _, bad = self._cards(gpus.AMD, "amd")
        self.masks |= rocm.mask({**self._environment, **self.masks}, [], [], bad)
        self.masks |= rocm.beside_cuda(self._environment, self.masks)

    def _cards(self, vendor: int, family: str) -> tuple[list[Entry], list[Entry]]:
        """The sound and the broken ones. A card is sound if any driver works on it."""
        found: tuple[list[Entry], list[Entry]] = [], []
        for card in cards.cards([e for e in self._candidates.known if e.type != "cpu"]):
            own = [entry for entry in card if families.name_of(entry.driver) == family]
            if own or card[0].reported.get("vendor_id") == vendor:
                entry = max(own or card, key=lambda entry: bool(entry.pci_address))
                found[all(map(self._candidates.why_not, card))].append(entry)
        return found

    def _exposed(self, bad: Sequence[Entry], runtime: str) -> Iterator[str]:
        for entry in bad:
            why = self._candidates.why_not(entry)
            yield f"{entry.id} may not be hidden from {runtime} programs. {why}"
