"""The odd ones out among many profiles."""

import math
import statistics
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from clinfo_plus.formats.comparison import (
    SOUND,
    UNKNOWN,
    Difference,
    Omissions,
    facts,
    model,
    same,
    troubles,
    unknowns,
)
from clinfo_plus.profile import timings
from clinfo_plus.profile.catalog import KEYS
from clinfo_plus.profile.model import Survey, timestamp

# A set of devices is odd, and not just another kind of machine, if it is on one machine alone or
# this much rarer than a set with the same models in other numbers, or than one with other models.
RARER_COUNT, RARER_MODELS = 4, 20
# With this many peers, a rate is odd if it lies this many standard deviations from their median.
LEAST_PEERS, DEVIATIONS = 5, 6
_PER_MEDIAN_DEVIATION = 1.4826  # standard deviations, in a normal distribution
OLD_SECONDS = 365 * 24 * 3600  # before the fleet's median

Inventory = frozenset[tuple[str, int]]


class _Member(NamedTuple):
    file: str
    id: str
    facts: dict[str, Any]
    on_cpu: bool
    unknown: frozenset[str]


class Fleet:
    """Only the facts of each profile are kept, so memory grows in step with the devices."""

    def __init__(self, ratio: float | None, omitted: Omissions, *, gate: bool) -> None:
        """A `ratio` is the limit for rates, in place of one from the fleet's own spread.

        To a `gate`, a device is odd if it lacks a value that most of its peers have.
        """
        self._ratio, self._omitted, self._gate = ratio, omitted, gate
        self._unknowns: dict[frozenset[str], frozenset[str]] = {}  # one copy of each
        self._dates: dict[str, str] = {}
        self._members: dict[str, list[_Member]] = defaultdict(list)
        self._inventories: dict[Inventory, list[str]] = defaultdict(list)
        self._faults: list[Difference] = []

    def add(self, file: str, survey: Survey) -> None:
        for entry in survey.devices:
            known = facts(entry, file, self._omitted)
            unknown = unknowns(entry) if self._gate else frozenset()
            unknown = self._unknowns.setdefault(unknown, unknown)
            member = _Member(file, entry.id, known, entry.type == "cpu", unknown)
            self._members[model(entry)].append(member)
            wrong = dict(troubles(entry))
            # A CPU is seldom idle.
            busy = [k for k, f in entry.findings.items() if f.busy and f.method == timings.TIMING]
            wrong |= {"busy": busy} if busy and entry.type != "cpu" else {}
            self._faults += [Difference(file, [entry.id], k, SOUND[k], v) for k, v in wrong.items()]
        if survey.probed_at and timestamp(survey.probed_at):
            self._dates[file] = survey.probed_at
        self._inventories[frozenset(Counter(map(model, survey.devices)).items())].append(file)
        if failed := survey.failed_drivers:
            self._faults.append(Difference(file, [], "failed drivers", None, failed))

    def groups(self) -> list[dict[str, Any]]:
        return [
            {"model": name, "devices": len(members), "machines": len({m.file for m in members})}
            for name, members in self._members.items()
        ]

    def oddities(self) -> list[Difference]:
        """One for each file and fact, however many of its devices share the oddity."""
        merged: dict[object, Difference] = {}
        odd_members = (odd for group in self._members.values() for odd in self._odd_members(group))
        for odd in (*self._faults, *odd_members):
            first = merged.setdefault((odd.file, odd.key, repr(odd.found)), odd)
            if first is not odd:
                first.devices.extend(odd.devices)
        found = [*self._odd_inventories(), *self._old_profiles(), *merged.values()]
        return sorted(found, key=lambda difference: difference.file)

    def _old_profiles(self) -> Iterator[Difference]:
        usual = statistics.median_high(self._dates.values()) if self._dates else None
        for file, date in self._dates.items():
            if (timestamp(usual) or 0) - (timestamp(date) or 0) > OLD_SECONDS:
                yield Difference(file, [], "probed_at", usual, date)

    def _odd_members(self, members: list[_Member]) -> Iterator[Difference]:
        for key in dict.fromkeys(key for member in members for key in member.facts):
            holders = [member for member in members if key in member.facts]
            values = [member.facts[key] for member in holders]
            usual = _usual(key, values)
            # A CPU's rates jump with its other work, however well most of them agree.
            ratio = self._ratio or (None if members[0].on_cpu else _spread(key, values, usual))
            if usual is not None and 2 * len(holders) > len(members):
                lacking = (member for member in members if key in member.unknown)
                yield from (Difference(m.file, [m.id], key, usual, UNKNOWN) for m in lacking)
            for file, id, known, *_ in holders:
                if len(holders) == 1:
                    self._omitted.add("no other device of the model has the value", file, id, key)
                elif not same(key, usual, known[key], ratio):
                    yield Difference(file, [id], key, usual, known[key])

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


def _spread(key: str, values: list[Any], usual: Any) -> float | None:
    """The ratio to the median within which these rates are alike. Outliers do not widen it."""
    floor = KEYS[key].kind.floor if key in KEYS else None
    if not floor or len(values) < LEAST_PEERS or not all(values):
        return None
    deviation = statistics.median(abs(math.log(value / usual)) for value in values)
    return max(floor, math.exp(DEVIATIONS * _PER_MEDIAN_DEVIATION * deviation))


def _usual(key: str, values: list[Any]) -> Any:
    if key == "status" and "valid" in values:
        return "valid"
    if key in KEYS and (order := KEYS[key].kind.order) and None not in values:
        return sorted(values, key=order)[len(values) // 2]
    commonest = Counter(map(repr, values)).most_common(1)[0][0]
    return next(value for value in values if repr(value) == commonest)
