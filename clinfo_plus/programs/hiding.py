"""Finding masks that work. Each is proved by asking the driver what it lists under it."""

from collections import Counter
from collections.abc import Sequence

from clinfo_plus.diagnosis import gpus
from clinfo_plus.host import families
from clinfo_plus.host.discovery import Registration
from clinfo_plus.inventory.listing import Listing
from clinfo_plus.profile import cards
from clinfo_plus.profile.model import Entry
from clinfo_plus.programs import masks, rocm
from clinfo_plus.programs.candidates import place
from clinfo_plus.programs.masks import Mask, Share
from clinfo_plus.programs.outlook import Outlook


def _identities(devices: Sequence[Entry]) -> Counter[object]:
    return Counter((entry.name, *place(entry)) for entry in devices)


class Hiding:
    def __init__(self, outlook: Outlook) -> None:
        self._candidates, self._inquiry = outlook.candidates, outlook.inquiry
        self._listings, self._environment = outlook.listings, outlook.environment
        self.masks: Mask = {}
        self.notes: list[str] = []

    def arrange(self, first: Entry, shown: Sequence[Listing], *, alone: bool) -> None:
        """`first` is a device of the first driver. If it is to be `alone`, its twins go too."""
        # These drivers' variables bind CUDA and HIP programs too, even if they are not shown.
        compute = [e for e in self._listings if families.name_of(e.driver.library) in masks.COMPUTE]
        shares = []
        for listing in [*shown, *(each for each in compute if each not in shown)]:
            kept = [entry for entry in listing.devices if entry in self._candidates.usable]
            if first in kept:
                kept = [first, *(entry for entry in kept if entry != first and not alone)]
            shares.append((listing, kept))
            before = dict(self.masks)
            self._keep(listing, kept, alone=alone and first in kept)
            # Two drivers can read one variable.
            if _identities([first]) - self._lists(shown[0], {}):
                self.masks = before
        for listing, kept in shares:
            self._admit(listing, kept)
        leader = next(entry for entry in shown[0].devices if entry in shares[0][1])
        if first.type == "gpu" and leader.type == "cpu":
            self.notes.append(
                f"the driver lists {leader.id} first. For only the GPU, add --device gpu"
            )
        self._guard_compute()

    def _keep(self, listing: Listing, kept: Sequence[Entry], *, alone: bool) -> None:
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

    def _admit(self, listing: Listing, kept: Sequence[Entry]) -> None:
        """Say which devices the program will see although it should not."""
        extra = self._lists(listing, {}) - _identities(kept)
        for entry in (e for e in listing.devices if e not in kept and _identities([e]) & extra):
            why = self._candidates.why_not(entry)
            what = f"{listing.driver.library} cannot hide {entry.id}, so the program sees it too"
            self.notes.append(f"{what}. {why}" if why else what)

    def _guard_compute(self) -> None:
        """Hide broken cards from CUDA and HIP where their own OpenCL drivers have not."""
        asked = {
            families.name_of(e.driver.library)
            for e in self._listings
            if e.driver.status != "failed"
        }
        good, bad = self._cards(gpus.NVIDIA, "nvidia")
        if bad and "nvidia" not in asked:
            mask = masks.for_cuda(good, bad, self._environment)
            self.masks |= mask or {}
            for entry in bad if mask is None else ():
                why = self._candidates.why_not(entry)
                self.notes.append(f"{entry.id} may not be hidden from CUDA programs. {why}")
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
