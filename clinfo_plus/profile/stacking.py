"""The system's profile and a user's as one. `layers` has the rules for each device."""

import itertools
from collections.abc import Mapping, Sequence

from clinfo_plus.profile import layers, query
from clinfo_plus.profile.model import Entry, Survey, Together
from clinfo_plus.profile.view import Layer, Staleness


def stacked(system: Layer, own: Layer) -> tuple[Survey, Staleness, dict[str, str]]:
    """With the id that each of the user's devices has in the result."""
    theirs, mine = system.survey, own.survey
    twins = layers.pairs(theirs.devices, mine.devices)
    # A current probe that could see everything has shown which of the system's devices are gone.
    complete = not (own.staleness.reason or mine.machine.narrowed_by)
    paired = {twin.id for twin in twins.values()}
    gone = {*system.staleness.devices} if complete else set()
    gone |= layers.renamed(
        theirs.devices, [e for n, e in enumerate(mine.devices) if n not in twins]
    )
    devices = {e.id: e for e in theirs.devices if e.id in paired or e.id not in gone}
    reasons, own_ids, own_drivers = dict(system.staleness.devices), {}, set()
    for index, entry in enumerate(mine.devices):
        twin = twins.get(index)
        id = own_ids[entry.id] = twin.id if twin else _free_id(entry.id, theirs.devices, devices)
        named = entry._replace(id=id)
        devices[id] = layers.combined(twin, named) if twin else named
        if not twin and entry.id in own.staleness.devices:
            reasons[id] = own.staleness.devices[entry.id]
        alone = layers.stands_alone(entry, twin)
        if alone and layers.lags(entry, theirs):
            devices[id] = named.with_state(stale=True)
            reasons[id] = f"{layers.LAGGING} since you probed {id}"
        merged = twin and query.is_trusted(twin) and query.is_trusted(entry)
        if alone or (merged and "environment" in entry.probe.own_settings):
            own_drivers.add(entry.driver)

    drivers = {driver.library: driver for driver in theirs.drivers}
    for driver in mine.drivers:
        unknown = driver.library not in drivers or system.staleness.reason
        if driver.library in own_drivers or (unknown and not own.staleness.reason):
            drivers[driver.library] = driver
    reasons = {id: reasons[id] for id, e in devices.items() if e.probe.stale and id in reasons}
    left = Staleness() if complete else system.staleness
    staleness = Staleness(
        left.reason or next(iter(reasons.values()), None), reasons, left.incomplete
    )
    survey = theirs._replace(
        probed_at=max(theirs.probed_at or "", mine.probed_at or "") or None,
        default_device=_default(theirs, mine, [*devices.values()]),
        machine=(mine if complete and system.staleness.reason else theirs).machine,
        drivers=tuple(drivers.values()),
        devices=tuple(devices.values()),
        default_setting=(mine if mine.default_is_own else theirs).default_setting,
        default_is_own=mine.default_is_own,
        together=_together(system, own),
    )
    return survey, staleness, own_ids


def _together(system: Layer, own: Layer) -> Together | None:
    """A conflict in either counts, for as long as that profile is current."""
    found = [layer.survey.together for layer in (system, own) if not layer.staleness.reason]
    return max(filter(None, found), key=lambda each: bool(each.conflict), default=None)


def _free_id(id: str, system: Sequence[Entry], taken: Mapping[str, Entry]) -> str:
    choices = itertools.chain([id], (f"{id}-{number}" for number in itertools.count(2)))
    return next(c for c in choices if c not in taken and all(c != entry.id for entry in system))


def _default(system: Survey, own: Survey, devices: Sequence[Entry]) -> str | None:
    if setting := (own if own.default_is_own else system).default_setting:
        return query.default_id(devices, setting)
    if [(e.id, e.status) for e in devices] == [(e.id, e.status) for e in system.devices]:
        return system.default_device
    # A profile need not say that its default was configured.
    configured = system.default_device != query.default_id(system.devices, None)
    return system.default_device if configured else query.default_id(devices, None)
