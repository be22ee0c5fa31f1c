"""Writing verdicts into the profile."""

import os
from collections.abc import Sequence

from clinfo_plus.profile.model import Survey
from clinfo_plus.profile.store import Store
from clinfo_plus.service import writing
from clinfo_plus.service.health import verdicts
from clinfo_plus.service.health.verdicts import Verdict
from clinfo_plus.service.watcher import Watcher


def may_write(store: Store) -> bool:
    places = store.path, store.path.parent
    return store.path.is_file() and all(os.access(place, os.W_OK) for place in places)


def record(
    store: Store, old: Survey, found: Sequence[Verdict], by: str, watcher: Watcher
) -> Survey:
    """The caller holds the lock, and has just read `old` under it."""
    by_id = {verdict.entry.id: verdict for verdict in found}
    devices = [verdicts.recorded(e, by_id[e.id], by) if e.id in by_id else e for e in old.devices]
    new = old._replace(devices=tuple(devices))
    if not store.intact:
        # This write hides that the file was edited, so the next probe must list the devices again.
        new = new._replace(drivers=tuple(driver._replace(view=None) for driver in old.drivers))
    if new != old:
        # Routine checks would soon push every real change out of the history.
        failing = [[e.health.failing and e.health.state for e in s.devices] for s in (old, new)]
        writing.save(store, new, None, watcher, first=failing[0] != failing[1] or not store.intact)
    return new
