"""clinfo-plus audit"""

from argparse import Namespace
from collections.abc import Iterator, Mapping, Sequence

from clinfo_plus.cli import output, progress, tables
from clinfo_plus.formats import faults
from clinfo_plus.host import config, locate, target
from clinfo_plus.probing.planning import Scope
from clinfo_plus.probing.probe import probe
from clinfo_plus.profile import audits, query
from clinfo_plus.profile.audits import Account
from clinfo_plus.profile.model import Entry
from clinfo_plus.profile.store import Store
from clinfo_plus.service import problems


def run(options: Namespace) -> int:
    """A device that is new or has changed gets a quick probe first."""
    store, settings = target.to_probe(options), config.load(options.config)
    names = [name.strip().lower().removeprefix("faults.") for name in options.tests]
    with progress.watching(options.verbose) as watcher:
        report = probe(store, settings, Scope("quick", device=options.device, audit=names), watcher)
    chosen, wrong = problems.of_probe(report.survey, report.survey, options.device, {})
    found = [(entry, report.audits[entry.id]) for entry in chosen if entry.id in report.audits]
    any_fault = any(any(audits.faults(accounts)) for _, accounts in found)
    if options.json:
        output.say_json({"devices": [_as_data(*each) for each in found]})
    else:
        for each in found:
            _show(*each)
        if any_fault:
            output.say("Each device stays valid. `clinfo-plus bug-report` writes a reproducer.")
    for note in _notes(store, chosen, report.audits):
        output.complain(note)

    wrong += report.setbacks
    if not (wrong or any(faults.total(accounts).tests for _, accounts in found)):
        query.select(chosen, options.device)
        wrong.append("nothing could be tested.")
    elif options.strict:
        wrong += (
            f"{n} was not tested on {e.id}." for e, each in found for n in _untested(names, each)
        )
    for problem in wrong:
        output.complain(problem)
    return 1 if wrong or (options.strict and any_fault) else 0


def _untested(names: Sequence[str], accounts: Mapping[str, Account]) -> list[str]:
    ran = {name for area, each in accounts.items() if each.ran for name in (area, *each.ran)}
    return [name for name in names if name not in ran]


def _notes(
    store: Store, chosen: Sequence[Entry], found: Mapping[str, Mapping[str, Account]]
) -> Iterator[str]:
    """What was left out, and what a user has found that readers will not get."""
    merged = locate.through(store) if store.role == "user" else None
    for entry in chosen:
        if entry.status == "skipped":
            yield f"{entry.id} is not audited: {entry.reason}"
        id = merged.own_ids.get(entry.id, entry.id) if merged else None
        for seen in (e for e in (merged.survey.devices if merged else ()) if e.id == id):
            listed = {fault[:2] for fault in audits.faults(audits.of_device(seen))}
            own = audits.faults(found.get(entry.id, {}))
            if hidden := [name for area, name, _ in own if (area, name) not in listed]:
                yield (
                    f"readers get the system's audit, which lacks {', '.join(hidden)}. Run "
                    f"`sudo clinfo-plus audit`, or give them --profile {store.path}."
                )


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
