"""clinfo-plus audit"""

from argparse import Namespace
from collections.abc import Mapping

from clinfo_plus.cli import output, progress, tables
from clinfo_plus.formats import faults
from clinfo_plus.host import config, target
from clinfo_plus.probing.planning import Scope
from clinfo_plus.probing.probe import probe
from clinfo_plus.profile import audits, query
from clinfo_plus.profile.audits import Account
from clinfo_plus.profile.model import Entry
from clinfo_plus.service import problems


def run(options: Namespace) -> int:
    """A device that is new or has changed gets a quick probe first."""
    store, settings = target.to_probe(options), config.load(options.config)
    names = [name.strip().lower().removeprefix("faults.") for name in options.tests]
    with progress.watching(options.verbose) as watcher:
        report = probe(store, settings, Scope("quick", device=options.device, audit=names), watcher)
    chosen, wrong = problems.of_probe(report.survey, report.survey, options.device, {})
    found = {entry.id: report.audits[entry.id] for entry in chosen if entry.id in report.audits}
    if options.json:
        output.say_json({"devices": [_as_data(e, found[e.id]) for e in chosen if e.id in found]})
    else:
        for entry in (entry for entry in chosen if entry.id in found):
            _show(entry, found[entry.id])
    any_fault = any(account.failed for each in found.values() for account in each.values())
    if any_fault and not options.json:
        output.say("Each device stays valid. `clinfo-plus bug-report` writes a reproducer.")
    wrong += report.setbacks
    for entry in (entry for entry in chosen if entry.id not in found and entry.status == "skipped"):
        output.complain(f"{entry.id} is not audited: {entry.reason}")
    if not (wrong or any(faults.total(accounts).tests for accounts in found.values())):
        query.select(chosen, options.device)
        wrong.append("nothing could be tested.")
    for problem in wrong:
        output.complain(problem)
    return 1 if wrong or (options.strict and any_fault) else 0


def _show(entry: Entry, accounts: Mapping[str, Account]) -> None:
    output.say(f"{entry.id}, driver {entry.driver_version}: {faults.tally(accounts)}.")
    if rows := faults.rows(accounts):
        tables.draw(faults.HEADINGS, rows)
    for line in faults.skips(accounts):
        output.say(line)
    output.say()


def _as_data(entry: Entry, accounts: Mapping[str, Account]) -> dict[str, object]:
    return {
        "id": entry.id,
        "driver_version": entry.driver_version,
        "counts": faults.total(accounts)._asdict(),
        "faults": [{"name": n, "area": area, **e} for area, n, e in audits.faults(accounts)],
        "skipped": [
            {"area": area, "reason": why, "tests": names}
            for area, account in accounts.items()
            for why, names in account.skipped.items()
        ],
    }
