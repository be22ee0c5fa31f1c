"""The odd ones out among many profiles."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from clinfo_plus.formats.comparison import Difference, facts, model, same
from clinfo_plus.profile.catalog import VALUES
from clinfo_plus.profile.model import Survey

# A set of devices is odd, and not just another kind of machine, if it is on one machine alone or
# this much rarer than a set with the same models in other numbers, or than one with other models.
RARER_COUNT, RARER_MODELS = 4, 20

Inventory = frozenset[tuple[str, int]]


class _Member(NamedTuple):
    file: str
    id: str
    facts: dict[str, Any]


class Fleet:
    """Only the facts of each profile are kept, so memory grows in step with the devices."""

    def __init__(self) -> None:
        self._members: dict[str, list[_Member]] = defaultdict(list)
        self._inventories: dict[Inventory, list[str]] = defaultdict(list)
        self._faults: list[Difference] = []

    def add(self, file: str, survey: Survey) -> None:
        for entry in survey.devices:
            self._members[model(entry)].append(_Member(file, entry.id, facts(entry)))
        self._inventories[frozenset(Counter(map(model, survey.devices)).items())].append(file)
        if failed := [driver.library for driver in survey.drivers if driver.status == "failed"]:
            self._faults.append(Difference(file, [], "failed drivers", None, failed))

    def groups(self) -> list[dict[str, Any]]:
        return [
            {"model": name, "devices": len(members), "machines": len({m.file for m in members})}
            for name, members in self._members.items()
        ]

    def oddities(self) -> list[Difference]:
        """One for each file and fact, however many of its devices share the oddity."""
        merged: dict[object, Difference] = {}
        for members in self._members.values():
            for odd in _odd_members(members):
                first = merged.setdefault((odd.file, odd.key, repr(odd.found)), odd)
                if first is not odd:
                    first.devices.extend(odd.devices)
        found = [*self._odd_inventories(), *self._faults, *merged.values()]
        return sorted(found, key=lambda difference: difference.file)

    def _odd_inventories(self) -> Iterator[Difference]:
        counts = {inventory: len(files) for inventory, files in self._inventories.items()}
        for inventory, files in self._inventories.items():
            mine, commoner = dict(inventory), []
            for other, count in counts.items():
                alike = dict(other).keys() == mine.keys()
                rarity = RARER_COUNT if alike else RARER_MODELS
                if count > len(files) and (len(files) == 1 or count >= rarity * len(files)):
                    commoner.append((alike, count, dict(other)))
            usual = max(commoner, key=lambda rival: rival[:2])[2] if commoner else mine
            for name in sorted(usual | mine):
                if (expected := usual.get(name, 0)) != (found := mine.get(name, 0)):
                    yield from (
                        Difference(f, [], f"count of {name}", expected, found) for f in files
                    )


def _odd_members(members: list[_Member]) -> Iterator[Difference]:
    for key in dict.fromkeys(key for member in members for key in member.facts):
        holders = [member for member in members if key in member.facts]
        usual = _usual(key, [member.facts[key] for member in holders])
        for file, id, known in holders:
            if not same(key, usual, known[key]):
                yield Difference(file, [id], key, usual, known[key])


def _usual(key: str, values: list[Any]) -> Any:
    if key == "status" and "valid" in values:
        return "valid"
    if key in VALUES and (order := VALUES[key].kind.order) and None not in values:
        return sorted(values, key=order)[len(values) // 2]
    commonest = Counter(map(repr, values)).most_common(1)[0][0]
    return next(value for value in values if repr(value) == commonest)
