"""Which devices a program may have."""

from collections.abc import Iterator, Mapping, Sequence

from clinfo_plus.children.access import Access
from clinfo_plus.diagnosis import gpus
from clinfo_plus.health import view
from clinfo_plus.host import families
from clinfo_plus.inventory.listing import Listing
from clinfo_plus.profile import cards, query
from clinfo_plus.profile.model import Entry, Survey
from clinfo_plus.programs import rocm

# By vendor, its own driver, and the variables with which a job is given its cards.
_VENDORS: Mapping[int, tuple[str, Sequence[str]]] = {
    gpus.NVIDIA: ("nvidia", [rocm.CUDA]),
    gpus.AMD: ("amd", [rocm.ROCR, rocm.HIP, rocm.ORDINAL]),
    gpus.INTEL: ("neo", ["ZE_AFFINITY_MASK"]),
}
# Until a probe has tested them, a vendor's own driver is preferred, and then these in turn.
_MESA = ("rusticl", "clover")


def place(entry: Entry) -> tuple[str | None, str | None]:
    """What tells a card from its twins in any view. Intel's UUID may only count those in view."""
    return entry.pci_address, None if families.name_of(entry.driver) == "neo" else entry.uuid


class Candidates:
    """The devices that the caller can see, with what the profile and the logs say of them."""

    def __init__(self, listings: Sequence[Listing], profile: Survey, access: Access) -> None:
        self._profile, self._access = profile, access
        self._drivers = {each.driver.library: each.driver for each in listings}
        self.listed = [entry for each in listings for entry in each.devices]
        self._probed = {entry.id: entry for entry in profile.devices}
        # In the profile's order, so that an index means what it does to every other command.
        self.known = [*(self._probed | {entry.id: entry for entry in self.listed}).values()]
        access.book.bind(profile._replace(devices=tuple(self.known)))
        self.foreign = {
            entry.id: name for entry in self.listed if (name := self._withheld_by(entry))
        }
        reasons = {entry.id: next(self._objections(entry), None) for entry in self.listed}
        self.reasons: Mapping[str, str] = {id: why for id, why in reasons.items() if why}
        self.usable = [entry for entry in self.known if reasons.get(entry.id, "") is None]

    def _withheld_by(self, entry: Entry) -> str | None:
        """Mesa ignores the variables that give a job its cards, so we apply them in its place."""
        family, names = _VENDORS.get(entry.reported.get("vendor_id", 0), ("", ()))
        given = [name for name in names if name in self._access.environment]
        if not given or entry.type == "cpu" or families.name_of(entry.driver) not in _MESA:
            return None
        sound = (d.library for d in self._drivers.values() if d.status != "failed")
        addresses = rocm.addresses(self._access.environment) if family == "amd" else None
        if addresses is None and family in map(families.name_of, sound):
            own = (e for e in self.listed if families.name_of(e.driver) == family)
            addresses = [each.pci_address for each in own]
        if addresses is None or (entry.pci_address and entry.pci_address in addresses):
            return None
        # A card with no address is the job's only if all of its vendor's are.
        alike = [e for e in self.listed if (e.driver, e.vendor) == (entry.driver, entry.vendor)]
        whole = len(addresses) >= len(alike) and not (entry.pci_address and all(addresses))
        return None if whole else given[0]

    def _objections(self, entry: Entry) -> Iterator[str]:
        """A device that has not been tested has none. Nor has one that is only slow."""
        if entry.id in self.foreign:
            yield f"is not known to be among the cards that {self.foreign[entry.id]} names"
        book, known = self._access.book, self._probed.get(entry.id)
        if known and known.uuid and entry.uuid and known.uuid != entry.uuid:
            known = None
        # That it is listed shows that it is no longer missing.
        if any(finding.state not in ("slow", "missing") for finding in book.findings(entry)):
            health = view.applied(book, entry).health
            yield f"is {health.state}: {view.describe(health)}"
        for probed in map(view.as_probed, self._may_be(entry, known)):
            driver = self._profile.driver_of(probed)
            unlisted = probed.probe.absent or (driver and driver.status == "failed")
            if probed.status == "invalid" or (probed.status == "unusable" and not unlisted):
                twin = "" if probed.id == entry.id else f"cannot be told from {probed.id}, which "
                yield f"{twin}is {probed.status}: {probed.reason}"
        subject = known if known and not known.probe.stale else entry
        if refusal := self._access.refusal(subject, self._drivers[entry.driver]):
            yield f"is left out: {refusal.reason}"
        if subject.probe.skipped or entry.reported.get("compiler") is False:
            yield f"is skipped: {subject.reason or 'its driver has no compiler'}"

    def _may_be(self, entry: Entry, known: Entry | None) -> list[Entry]:
        """In a narrowed view, a card with no address could be any of its twins."""
        twins = [
            e for e in self._profile.devices if (e.driver, e.name) == (entry.driver, entry.name)
        ]
        in_view = sum((e.driver, e.name) == (entry.driver, entry.name) for e in self.listed)
        nameless = entry.type != "cpu" and not any(place(entry))
        return twins if nameless and in_view < len(twins) else [known] if known else []

    @property
    def unseen(self) -> list[Entry]:
        """The profile's devices that the caller's drivers do not list."""
        listed = {entry.id for entry in self.listed}
        return [entry for entry in self.known if entry.id not in listed]

    def why_not(self, entry: Entry) -> str | None:
        if entry.id in self.reasons:
            return f"{entry.id} {self.reasons[entry.id]}"
        broken = entry.status in ("invalid", "unusable") and entry in self.unseen
        return f"{entry.id} is {entry.status}: {entry.reason}" if broken else None

    def named(self, selector: str) -> Entry | None:
        """The first match that works."""
        matches = [entry for entry in query.matching(self.known, selector) if entry in self.usable]
        return min(matches, key=cards.is_interpreter, default=None)

    def best(self, default: Entry | None) -> Entry | None:
        """The default device, else its like under the same driver, else the best that works."""
        working = [entry for entry in self.usable if entry.type == "gpu"]
        if default in self.usable and (default in working or not working):
            return default
        alike = [entry for entry in working if default and entry.driver == default.driver]
        pool = sorted(alike or self.usable, key=_preference) if working else self.usable
        ranked = cards.default([self._ranked(entry) for entry in pool])
        return next((entry for entry in pool if ranked and entry.id == ranked.id), None)

    def _ranked(self, entry: Entry) -> Entry:
        known = view.as_probed(self._probed.get(entry.id, entry))
        return known if known.status == "valid" else entry._replace(status="unusable")


def _preference(entry: Entry) -> int:
    family = families.name_of(entry.driver)
    return _MESA.index(family) if family in _MESA else -1
