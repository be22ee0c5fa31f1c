"""What a reader gets: one profile, or the system's with a user's laid over it."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple, NoReturn

from clinfo_plus.errors import DeviceError, NotFoundError, StaleProfileError
from clinfo_plus.profile import query
from clinfo_plus.profile.model import EMPTY, Entry, Survey
from clinfo_plus.profile.store import Samples, Store


class Staleness(NamedTuple):
    """How far a profile no longer fits the machine."""

    reason: str | None = None  # the first change, if there is any
    devices: Mapping[str, str] = EMPTY  # by id, why an entry no longer holds
    incomplete: str | None = None  # a change that may have brought devices which it lacks
    foreign: bool = False  # whether it is another machine's


class Layer(NamedTuple):
    store: Store
    survey: Survey  # with each entry that no longer holds marked as stale
    staleness: Staleness

    @classmethod
    def marked(cls, store: Store, survey: Survey, staleness: Staleness) -> "Layer":
        devices = (
            entry.with_state(stale=True) if entry.id in staleness.devices else entry
            for entry in survey.devices
        )
        return cls(store, survey._replace(devices=tuple(devices)), staleness)


class View(NamedTuple):
    layers: Sequence[Layer]  # the system's first
    survey: Survey
    staleness: Staleness
    advice: Callable[[], str]  # how to get a current profile, as a sentence without its full stop
    own_ids: Mapping[str, str] = EMPTY  # by its id in the user's profile, a device's id here
    unused: Store | None = None  # one of two profiles, which takes no part since C cannot read it

    @property
    def store(self) -> Store:
        """The one nearest to the reader."""
        return self.layers[-1].store

    @property
    def sources(self) -> str:
        return " and ".join(str(layer.store.path) for layer in self.layers)

    @property
    def stale(self) -> str | None:
        """Why anything in it is stale."""
        marked = (self.why_stale(entry) for entry in self.survey.devices if entry.probe.stale)
        return self.staleness.reason or next(marked, None)

    def why_stale(self, entry: Entry) -> str:
        return self.staleness.devices.get(entry.id) or f"{entry.id} has changed since it was probed"

    def refuse(self, reason: str) -> NoReturn:
        raise StaleProfileError(f"the profile is stale: {reason}. {self.advice()}.")

    def current(self) -> Survey:
        """For a caller who needs all of it."""
        if self.staleness.reason:
            self.refuse(self.staleness.reason)
        return self.survey

    def entry(self, selector: str | None) -> Entry:
        """The first match or the default, if programs may rely on it. Others may be stale."""
        try:
            entry = query.one(self.survey, selector)
        except (NotFoundError, DeviceError):
            self.current()
            raise
        if entry.probe.stale:
            self.refuse(self.why_stale(entry))
        # Only an id is sure to mean the same device once the new ones are known.
        if self.staleness.incomplete and entry.id != (selector or "").strip().casefold():
            self.refuse(self.staleness.incomplete)
        return query.trusted(entry)

    def samples(self) -> Samples:
        found: dict[str, dict[str, object]] = {}
        for layer in reversed(self.layers):
            ids = self.own_ids if layer is self.layers[-1] else EMPTY
            for id, taken in layer.store.read_samples().items():
                found.setdefault(ids.get(id, id), {}).update(taken)
        return found


def of(layers: Sequence[Layer], advice: Callable[[], str]) -> View:
    """Another machine's profile gives way to one of this machine's."""
    usable = [layer for layer in layers if not layer.staleness.foreign] or layers[:1]
    if len(usable) == 1:
        return View(usable, usable[0].survey, usable[0].staleness, advice)
    from clinfo_plus.profile import stacking

    survey, staleness, own_ids = stacking.stacked(*usable)
    return View(usable, survey, staleness, advice, own_ids)
