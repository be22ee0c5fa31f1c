"""Auditing the areas of one device that are due, and putting that in its entry."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from clinfo_plus.auditing.audit import audit
from clinfo_plus.auditing.crew import Crew
from clinfo_plus.auditing.jobs import AbandonedError
from clinfo_plus.profile import audits, catalog, records
from clinfo_plus.profile.audits import Account
from clinfo_plus.profile.model import EMPTY, Entry, Record


class Audited(NamedTuple):
    entry: Entry
    accounts: Mapping[str, Account] = EMPTY  # by area, of this run alone
    setback: str | None = None


def run(
    crew: Crew, entry: Entry, areas: Sequence[str], names: Sequence[str], wanted: Mapping[str, Any]
) -> Audited:
    """`wanted` is the overrides. Where a test has no answer now, its earlier one stands."""
    try:
        accounts = audit(crew, areas, names)
    except AbandonedError as error:
        return Audited(entry, setback=f"{entry.id} could not be audited: {error}")
    for area, account in accounts.items():
        probe = catalog.PROBES[key := catalog.AUDITED[area]]
        is_whole = not account.setback and (not names or area in names)
        finding = audits.updated(entry.finding(key), account, whole=is_whole)
        # A fault whose test was skipped still stands.
        asked = {*account.failed, *(name for each in account.skipped.values() for name in each)}
        standing = {n: each for n, each in audits.stored(finding).failed.items() if n in asked}
        accounts[area] = account._replace(failed=standing)
        outcome = "done" if is_whole or area not in records.unaudited(entry) else "partial"
        record = Record(probe.version, records.inputs(probe, entry, wanted), outcome)
        entry = records.with_record(entry, probe, record, {key: finding})
    reason = next((account.setback for account in accounts.values() if account.setback), None)
    return Audited(entry, accounts, reason and f"{entry.id} was audited only in part: {reason}")
