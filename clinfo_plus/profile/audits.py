"""What an audit found, and how that lies in a device's evidence."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from clinfo_plus.probes.faults import METHOD
from clinfo_plus.profile import catalog
from clinfo_plus.profile.model import EMPTY, Entry, Finding

NOT_AUDITED = Finding.unknown("it has not been audited. Run `clinfo-plus audit`")
KEYS = {key: area for area, key in catalog.AUDITED.items()}


class Counts(NamedTuple):
    """A pair is one operator or built-in with one set of types. Its test has all of its pairs."""

    tests: int = 0
    pairs: int = 0
    skipped_tests: int = 0  # of which nothing ran
    skipped_pairs: int = 0


class Account(NamedTuple):
    """Of one area."""

    failed: Mapping[str, Mapping[str, Any]] = EMPTY  # by name, each fault's evidence
    skipped: Mapping[str, Sequence[str]] = EMPTY  # by reason, the tests that were, whole or in part
    counts: Counts = Counts()
    # Only a run has these two.
    ran: Sequence[str] = ()  # the tests that it has an answer for
    setback: str | None = None  # what kept it from finishing a test, and may pass


def stored(finding: Finding) -> Account:
    """A person may have edited the evidence, or taken it out."""

    def part(name: str, kind: type) -> dict[str, Any]:
        given = finding.details.get(name)
        items = given.items() if isinstance(given, dict) else ()
        return {str(key): value for key, value in items if isinstance(value, kind)}

    failed = part("failed", dict)
    counts = (finding.details.get(name) for name in Counts._fields)
    return Account(
        failed if finding.value is None else {name: failed.get(name, {}) for name in finding.value},
        part("skipped", list),
        Counts(*(count if isinstance(count, int) else 0 for count in counts)),
    )


def of_device(entry: Entry) -> dict[str, Account]:
    """By area, for those in which any test has run or was skipped."""
    accounts = {area: stored(entry.finding(key)) for key, area in KEYS.items()}
    return {
        area: accounts[area]
        for key, area in KEYS.items()
        if entry.finding(key).known or accounts[area] != Account()
    }


def faults(accounts: Mapping[str, Account]) -> Iterator[tuple[str, str, Mapping[str, Any]]]:
    """Each with its area, its name and its evidence."""
    for area, account in accounts.items():
        yield from ((area, name, evidence) for name, evidence in account.failed.items())


def covers(known: str, types: str) -> bool:
    """Of two items of a fault's `types`. `intn` stands for every width."""
    return bool(re.fullmatch(re.sub(r"n\b", r"(n|[0-9]*)", re.escape(known)), types))


def updated(earlier: Finding, account: Account, *, whole: bool) -> Finding:
    """With a run's answers. Only a `whole` one makes an area audited.

    A test that did not run this time has not shown that its fault is gone.
    """
    old, ran = stored(earlier), {*account.ran}
    tried = {name for names in account.skipped.values() for name in names}
    kept = (name for name in old.failed if name not in ran and (name in tried or not whole))
    failed = dict(sorted({**{name: old.failed[name] for name in kept}, **account.failed}.items()))
    if whole:
        merged = account._replace(failed=failed)
    else:
        skipped = {why: {*names} - ran for why, names in old.skipped.items()}
        for why, names in account.skipped.items():
            skipped[why] = skipped.get(why, set()) | ({*names} & ran)
        merged = Account(failed, {k: sorted(v) for k, v in skipped.items() if v}, old.counts)
    if not (whole or earlier.known):
        return _noting(NOT_AUDITED, merged)
    if not (merged.counts.tests or failed):
        return _noting(Finding.unknown("none of its tests can run on this device"), merged)
    return _noting(Finding.measured([*failed], METHOD), merged)


def _noting(finding: Finding, account: Account) -> Finding:
    details = {**account.counts._asdict(), "failed": account.failed, "skipped": account.skipped}
    return finding.noting(**{name: value for name, value in details.items() if value})
