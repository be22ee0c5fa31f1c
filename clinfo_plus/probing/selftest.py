"""Testing a profile, as it stands, on the hardware. No file is changed."""

import collections
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from clinfo_plus.children import faults
from clinfo_plus.children.access import Access
from clinfo_plus.health import view
from clinfo_plus.host.config import Config
from clinfo_plus.host.watcher import Watcher
from clinfo_plus.logs.book import Book
from clinfo_plus.profile import audits, catalog, query, records
from clinfo_plus.profile.declaration import Probe
from clinfo_plus.profile.model import Check, Entry
from clinfo_plus.profile.protocol import Request
from clinfo_plus.profile.view import View

OUTCOMES = ("passed", "inconclusive", "failed")  # from best to worst


class Tally(NamedTuple):
    """One device's checks, each at its worst over all rounds, and how often each outcome came."""

    entry: Entry
    checks: Sequence[Check]
    counts: dict[str, int]

    @property
    def passed(self) -> bool:
        """A pass means that something was tested."""
        return bool(self.counts["passed"]) and not self.counts["failed"]


def all_passed(tallies: Sequence[Tally]) -> bool:
    """A device that is busy or out of view fails nothing, but another must have been tested."""
    return any(t.passed for t in tallies) and not any(t.counts["failed"] for t in tallies)


def selftest(
    found: View, selector: str | None, repeat: int, config: Config, watcher: Watcher
) -> list[Tally]:
    """A device that is named can be tested although others are stale."""
    named = query.matching(found.survey.devices, selector or "")
    unchanged = named and not any(entry.probe.stale for entry in named)
    access = Access(Book(found.store), config, "selftest")
    survey = view.of_survey(access.book, found.survey if unchanged else found.current())
    chosen = query.select(survey.devices, selector)
    # Skipped devices are no failure, unless there is nothing else to test.
    chosen = [entry for entry in chosen if entry.status != "skipped"] or chosen
    for entry in chosen:
        if entry.probe.stale:
            query.trusted(entry)
    return [_tally(entry, repeat, access, watcher) for entry in chosen]


def _tally(entry: Entry, repeat: int, access: Access, watcher: Watcher) -> Tally:
    worst: dict[str, Check] = {}
    counts = collections.Counter(dict.fromkeys(OUTCOMES, 0))
    for number in range(1, repeat + 1):
        if repeat > 1:
            watcher.note(
                f"{entry.id}: round {number} of {repeat}, {counts['failed']} failed so far"
            )
        for check in _round(entry, access, watcher):
            counts[check.outcome] += 1
            both = worst.get(check.name, check), check
            worst[check.name] = max(both, key=lambda c: OUTCOMES.index(c.outcome))
    return Tally(entry, list(worst.values()), dict(counts))


def _round(entry: Entry, access: Access, watcher: Watcher) -> Iterator[Check]:
    if entry.status != "valid":
        yield Check("status", "failed", f"the device is {entry.status}: {entry.reason}")
        return
    measured = entry.findings.keys() - audits.KEYS.keys()
    probes = [p for p in catalog.PROBES.values() if p.essential or measured.intersection(p.keys)]
    with access.device(entry, watcher) as device:
        barred, avoid = records.with_bars(entry, device.bars), device.to_avoid(entry)
        for number, probe in enumerate(probes):
            keys = probe.keys or [probe.name]
            if (why := _crashed(barred, probe)) and not probe.essential:
                yield from (Check(key, "inconclusive", why) for key in keys)
                continue
            watcher.step(entry.id, probe.title, number / len(probes))
            answer = device.ask(Request("verify", probe.name, entry, avoid=avoid), probe.title)
            yield from answer.result.checks
            if fault := answer.result.fault:
                unfit = fault.kind == "unsupported" and probe.essential
                outcome = "failed" if unfit else faults.meaning(fault).check
                yield from (
                    Check(k, outcome, fault.reason) for k in (keys if answer.opened else ["device"])
                )
            if not answer.opened:
                return


def _crashed(entry: Entry, probe: Probe) -> str | None:
    """Why the probe's kernels must not be launched again."""
    record = entry.probe.records.get(probe.name)
    return record.reason if record and record.outcome in ("crashed", "barred") else None
