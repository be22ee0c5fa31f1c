"""A device's record of each probe: whether it still holds, and what follows from all of them."""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from clinfo_plus.profile import catalog
from clinfo_plus.profile.declaration import Probe
from clinfo_plus.profile.files import digest
from clinfo_plus.profile.model import (
    EMPTY,
    UNVERSIONED,
    WENT_DOWN,
    Entry,
    Finding,
    Findings,
    Record,
)

SUCCEEDED = ("done", "busy")
NEEDS_FORCE = ("barred", "wrong")
USE_FORCE = "`clinfo-plus probe --force` tries it again"


class Bars(NamedTuple):
    """What was running on a device, by the journals, whenever the machine went down."""

    steps: Mapping[str, Sequence[str]] = EMPTY  # each with the kernels that it launched
    attempts: Sequence[str] = ()


def _digest(data: object) -> str:
    return digest(json.dumps(data, sort_keys=True))[:8]


def inputs(probe: Probe, entry: Entry, overrides: Mapping[str, Any]) -> str:
    """What its values depend on, besides the device and the driver."""
    fields = (field for name in probe.needs for field in catalog.PROBES[name].fields)
    limits = [overrides.get(key) for key in probe.keys if probe.obeys_overrides]
    values = [entry.value(field.key) for field in fields if field.stable]
    return _digest([values, probe.tests() if probe.tests else limits])


def checksum(probe: Probe, entry: Entry, outcome: str) -> str:
    return _digest([outcome, [entry.finding(key)[:2] for key in probe.keys]])


def holds(probe: Probe, entry: Entry, overrides: Mapping[str, Any]) -> bool:
    """Whether the entry has a record of this version of the probe, and nothing has changed."""
    record = entry.probe.records.get(probe.name)
    if not record or record.version != probe.version:
        return False
    if record.outcome in NEEDS_FORCE:
        return True
    unedited = record.checksum == checksum(probe, entry, record.outcome)
    return unedited and record.inputs == inputs(probe, entry, overrides)


def will_retry(probe: Probe, entry: Entry, depth: str) -> bool:
    """Whether a probe of that depth repeats it without being forced."""
    record = entry.probe.records.get(probe.name)
    if not record or record.outcome in ("done", *NEEDS_FORCE) or probe.depth == "audit":
        return False
    if depth == "full":
        return True
    # A CPU is seldom idle, and none of its headline values depends on a clock.
    return probe.depth == "quick" and not (record.outcome == "busy" and entry.type == "cpu")


def had_full_probe(entry: Entry) -> bool:
    return entry.depth == "full" or entry.probe.once_full


def unaudited(entry: Entry) -> list[str]:
    """The areas of an audit that have not been run whole."""
    found = ((area, entry.probe.records.get(name)) for area, name in catalog.AUDITED.items())
    return [area for area, record in found if not (record and record.outcome == "done")]


def has_lost_an_audit(entry: Entry, past: Entry) -> bool:
    """`past` is the same device's entry before this probe."""
    missing = {*unaudited(entry)}
    return bool(missing if past.probe.once_audited else missing - {*unaudited(past)})


def awaits_audit(entry: Entry, configured: bool | None) -> bool:
    """Whether the daemon is to audit it."""
    return (entry.probe.once_audited if configured is None else configured) and bool(
        unaudited(entry)
    )


def with_record(entry: Entry, probe: Probe, record: Record, findings: Findings = EMPTY) -> Entry:
    """With no findings, the probe's values are unknown for the record's reason."""
    lost = dict.fromkeys(probe.keys, Finding.unknown(record.reason or "the probe gave no value"))
    entry = entry.with_findings(lost | dict(findings))
    record = record._replace(checksum=checksum(probe, entry, record.outcome))
    return entry.with_state(records={**entry.probe.records, probe.name: record})


def without_record(entry: Entry, probe: Probe) -> Entry:
    records = {name: record for name, record in entry.probe.records.items() if name != probe.name}
    return entry.without_findings(probe.keys).with_state(records=records)


def _barred(entry: Entry, probe: Probe, kernels: Iterable[str]) -> Entry:
    reason = f"while {probe.title}: {WENT_DOWN}. {USE_FORCE}"
    avoid = dict.fromkeys(kernels, WENT_DOWN)
    record = Record(probe.version, "-", "barred", reason=reason, avoid=avoid, went_down=True)
    return with_record(entry, probe, record)


def with_bars(entry: Entry, bars: Bars, inherited: Mapping[str, Record] = EMPTY) -> Entry:
    """Bar what took the machine down, by the journals or by records that were made elsewhere."""
    for name, probe in catalog.PROBES.items():
        step = "open" if name == "first_kernel" and "open" in bars.steps else name
        if step in bars.steps:
            entry = _barred(entry, probe, bars.steps[step])
        elif name in inherited and inherited[name].went_down:
            entry = _barred(entry, probe, inherited[name].avoid)
    return entry


def unversioned(entry: Entry) -> dict[str, Record]:
    """The records that belong to no fingerprint, and so last as long as the driver does."""
    return {name: r for name, r in entry.probe.records.items() if r.version == UNVERSIONED}


def to_avoid(entry: Entry, bars: Bars) -> dict[str, str]:
    """The kernels and attempts that nothing may run."""
    recorded = {name: why for r in entry.probe.records.values() for name, why in r.avoid.items()}
    return recorded | dict.fromkeys(bars.attempts, WENT_DOWN)


def first_failure(entry: Entry) -> Record | None:
    """The record that keeps the device from being valid."""
    essential = (entry.probe.records.get(p.name) for p in catalog.PROBES.values() if p.essential)
    return next(
        (record for record in essential if record and record.outcome not in SUCCEEDED), None
    )


def summarised(entry: Entry) -> Entry:
    """The entry with the status and the summaries that its records give."""
    records, failure = entry.probe.records, first_failure(entry)
    status = "valid" if not failure else "invalid" if failure.outcome == "wrong" else "unusable"
    return entry._replace(status=status, reason=failure and failure.reason).with_state(
        records={name: records[name] for name in catalog.PROBES if name in records},
        retry=failure.reason if failure and failure.outcome not in NEEDS_FORCE else None,
        redo=[name for name, probe in catalog.PROBES.items() if will_retry(probe, entry, "full")],
        barred={name: r.reason or "" for name, r in records.items() if r.outcome == "barred"},
    )
