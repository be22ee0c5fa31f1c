"""Is each device there, right and as fast as before, now?"""

import contextlib
from collections.abc import Callable, Mapping, Sequence

from clinfo_plus.children.access import Access
from clinfo_plus.health import expectation, recording, subjects, view
from clinfo_plus.health.check_run import CheckRun, Deadline, OutOfTimeError
from clinfo_plus.health.report import CheckReport, Standing
from clinfo_plus.health.verdicts import Verdict
from clinfo_plus.host import locate
from clinfo_plus.host.config import Config
from clinfo_plus.host.watcher import Watcher
from clinfo_plus.inventory import conflicts
from clinfo_plus.logs.book import Book
from clinfo_plus.profile.model import EMPTY, Entry
from clinfo_plus.profile.store import Store

# A whole check may take this much longer than one step. Slurm kills its health program at 60 s.
SPARE_SECONDS = 20
_BEHIND = ("replaced", "moved")  # faults that show the profile to be stale


def check(
    store: Store,
    selector: str | None,
    config: Config,
    watcher: Watcher,
    changed: Callable[[], None] = lambda: None,
    job: Mapping[str, str] = EMPTY,
) -> CheckReport:
    """A stale profile's devices are checked too, since one may have dropped off the bus.

    `changed` is called once the verdicts are stored. With a `job`, only its cards are opened.
    """
    found = locate.through(store)
    if found.staleness.foreign:
        found.current()
    book = Book(store, writing=True)
    survey = view.of_survey(book, found.survey)
    access = Access(book, config, "check", job_variables=job)
    # A machine that has lost all its devices can still miss what is expected of it.
    empty = selector is None and config.expect and not survey.devices
    entries = [] if empty else subjects.chosen(survey, selector, access)
    watcher.step("devices", "checking", 0)
    limited = Deadline(watcher, access.timeout + SPARE_SECONDS)
    run = CheckRun(access, entries, limited)
    verdicts, unrecorded, ours = run.shared(job)
    book.refresh()
    devices = [
        Standing(v, run.recorder.standing(v), subjects.is_spare(v.entry, entries, book))
        for v in verdicts
    ]

    shortfalls, unknown = list[str](), list[Entry]()
    with contextlib.suppress(OutOfTimeError):
        if selector is None:
            shortfalls, unknown = expectation.judge(survey, devices, access, limited)
    behind = [f"{v.entry.id}: {v.failed_checks[0]}" for v in verdicts if v.cause in _BEHIND]
    behind += [f"{entry.id} has not been probed" for entry in unknown]
    if ours:
        recording.publish(book, watcher, changed, verdicts, relist=bool(behind))
    changes = (found.why_stale(entry) for entry in entries if entry.probe.stale)
    stale = found.staleness.reason or next(changes, None) or next(iter(behind), None)
    skipped = len(survey.devices) - len(entries) if selector is None else 0
    doubts = [*book.problems, *_doubts(verdicts)]
    # The change that made the profile stale may have been the fix.
    dangers = [] if found.staleness.reason else [*conflicts.dangers(survey)]
    return CheckReport(devices, shortfalls, doubts, stale, unrecorded, book.aside, skipped, dangers)


def _doubts(verdicts: Sequence[Verdict]) -> list[str]:
    cards_of = [v for v in verdicts if v.entry.type != "cpu"] or verdicts
    nothing = "no device is in view" if verdicts else "every device to be checked is skipped"
    doubts = [nothing] if all(v.state == "hidden" for v in cards_of) else []
    for entry in (verdict.entry for verdict in verdicts if verdict.state in ("ok", "busy")):
        if (probed := view.as_probed(entry)).status == "unusable":
            doubts.append(f"{entry.id} answers now, but its last probe found: {probed.reason}")
    return doubts
