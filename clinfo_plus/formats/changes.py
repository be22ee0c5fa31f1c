"""What changed between two profiles."""

from collections.abc import Iterator

from clinfo_plus.formats.comparison import Difference, facts, same
from clinfo_plus.profile.model import Entry, Survey


def between(old: Survey, new: Survey, file: str) -> list[Difference]:
    before, after = ({entry.id: entry for entry in survey.devices} for survey in (old, new))
    found = [
        Difference(file, [id], *change)
        for id in before | after
        for change in _changes(before.get(id), after.get(id))
    ]
    # A driver's library is renamed with each version, so only the failed ones are named.
    were, are = ([d.library for d in s.drivers if d.status == "failed"] for s in (old, new))
    if were != are:
        found.append(Difference(file, [], "failed drivers", were or None, are or None))
    if old.default_device != new.default_device:
        found.append(Difference(file, [], "default_device", old.default_device, new.default_device))
    return found


def _changes(old: Entry | None, new: Entry | None) -> Iterator[tuple[str, object, object]]:
    if not (old and new):
        yield "status", old.status if old else "absent", new.status if new else "absent"
        return
    was, now = ({"name": entry.name, **facts(entry)} for entry in (old, new))
    for key in was:
        if key in now and not same(key, was[key], now[key]):
            yield key, was[key], now[key]
    # A value that a crash has taken is a loss to its readers. One that noise hid is not.
    for key in was.keys() - now.keys() if new.status == "valid" else ():
        if any(why in (new.finding(key).reason or "") for why in _crashes(new)):
            yield key, was[key], "unknown"


def _crashes(entry: Entry) -> list[str]:
    once = (r.reason or "" for r in entry.probe.records.values() if r.outcome == "crashed")
    return [*entry.probe.barred.values(), *once]
