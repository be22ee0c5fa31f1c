"""Holding a profile, as it stands, against the hardware. No file is changed."""

import collections
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from clinfo_plus.host import fingerprint
from clinfo_plus.host.config import Config
from clinfo_plus.profile import query
from clinfo_plus.profile.model import Check, Entry, Survey
from clinfo_plus.service.run import Run, job_for
from clinfo_plus.service.watcher import Watcher

OUTCOMES = ("passed", "inconclusive", "failed")  # from best to worst


class Verdict(NamedTuple):
    """One device's checks, each at its worst over all rounds, and how often each outcome came."""

    entry: Entry
    checks: Sequence[Check]
    counts: dict[str, int]

    @property
    def passed(self) -> bool:
        return not self.counts["failed"]


def selftest(
    survey: Survey, selector: str | None, repeat: int, config: Config, watcher: Watcher
) -> list[Verdict]:
    chosen = query.select(survey.devices, selector)
    # Skipped devices are no failure, unless there is nothing else to test.
    chosen = [entry for entry in chosen if entry.status != "skipped"] or chosen
    for entry in chosen:
        if entry.probe.stale:
            query.trusted(entry)
    return [_verdict(survey, entry, repeat, config, watcher) for entry in chosen]


def _verdict(
    survey: Survey, entry: Entry, repeat: int, config: Config, watcher: Watcher
) -> Verdict:
    worst: dict[str, Check] = {}
    counts = collections.Counter(dict.fromkeys(OUTCOMES, 0))
    for number in range(1, repeat + 1):
        if repeat > 1:
            watcher.note(
                f"{entry.id}: round {number} of {repeat}, {counts['failed']} failed so far"
            )
        for check in _round(survey, entry, config, watcher):
            counts[check.outcome] += 1
            both = worst.get(check.name, check), check
            worst[check.name] = max(both, key=lambda c: OUTCOMES.index(c.outcome))
    return Verdict(entry, list(worst.values()), dict(counts))


def _round(survey: Survey, entry: Entry, config: Config, watcher: Watcher) -> Iterator[Check]:
    driver = survey.driver_of(entry)
    if entry.status != "valid":
        yield Check("status", "failed", f"the device is {entry.status}: {entry.reason}")
        return
    if not (driver and driver.path):
        yield Check("driver", "failed", "the profile does not say where the device's driver is")
        return
    job = job_for(driver, ["open", "selftest"], config)
    run = Run(job, config.driver_environment(), watcher, entry=entry).perform()
    elsewhere = driver.setup != fingerprint.setup(driver.library, config.driver_environment())
    if elsewhere and run.ending and run.ending.kind == "missing":
        hint = "the variables that the driver reads are not those that it was probed with"
        yield Check("device", "inconclusive", f"{run.ending.reason}; {hint}")
        return
    for name, outcome in run.outcomes.items():
        yield from outcome.checks
        if fault := outcome.fault:
            step = run.steps[name]
            excused = fault.kind == "passing" or (fault.kind == "unable" and not step.essential)
            # A step that the profile bars was not run, and its values are already unknown.
            excused = excused or name in entry.probe.barred
            for key in step.keys or [name]:
                yield Check(key, "inconclusive" if excused else "failed", fault.reason)
