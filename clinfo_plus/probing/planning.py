"""What a probe has to do for each device. Nothing here reads a file or starts a process."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

from clinfo_plus.inventory.listing import bare
from clinfo_plus.probing import overrides
from clinfo_plus.profile import audits, catalog, records
from clinfo_plus.profile.declaration import Probe
from clinfo_plus.profile.model import Entry, SelftestSummary
from clinfo_plus.profile.records import Bars

_NOT_YET = "it has not been probed yet"


class Scope(NamedTuple):
    """What a run was asked to do."""

    depth: str = "full"
    force: bool = False
    device: str | None = None
    only: Sequence[Probe] = ()
    # If given, only these devices are probed, and each only while it has no other work.
    when_idle: Collection[str] | None = None
    asks_again: bool = True  # whether drivers that offered nothing are asked, although unchanged
    audit: Sequence[str] | None = None  # the tests or areas to audit, which if empty is all

    @property
    def is_anew(self) -> bool:
        """Whether all of a device is probed by force, which alone can clear a finding."""
        return self.force and not self.only


class Agenda:
    """The probes that a scope covers."""

    def __init__(self, scope: Scope) -> None:
        depths = {"quick", scope.depth, *(() if scope.audit is None else ["audit"])}
        everything = [probe for probe in catalog.PROBES.values() if probe.depth in depths]
        self._scope, self._named = scope, {probe.name for probe in scope.only or everything}
        self.selected = catalog.needed_by(scope.only or everything)

    def is_forced(self, probe: Probe) -> bool:
        return self._scope.force and probe.name in self._named

    def is_due(self, probe: Probe, entry: Entry) -> bool:
        if probe.depth == "audit":
            # A person who asks wants a new answer. The daemon only completes what is missing.
            asked = self._scope.when_idle is None and probe.name in self._named
            missing = probe.name.partition(".")[2] in records.unaudited(entry)
            return (asked or missing) and probe.name in self.selected
        depth = "full" if self._scope.only else self._scope.depth
        new = probe.name not in entry.probe.records
        due = new or records.will_retry(probe, entry, depth) or self.is_forced(probe)
        return due and probe.name in self.selected


class Situation(NamedTuple):
    """All that bears on one device."""

    listed: Entry
    old: Entry | None  # in the profile that is being updated
    system: Entry | None  # in the system's, if that is another
    fingerprint: str
    same_files: bool  # whether the driver is the one that `old` was probed under
    in_reach: bool  # whether this process can open it
    chosen: bool
    skipped_by: str | None  # a selector
    overrides: Mapping[str, Any]
    bars: Bars
    barred: str | None  # why the whole card must not be opened


class Plan(NamedTuple):
    entry: Entry  # as it is without a launch
    start: Entry | None = None  # the entry to start from, if there is work


def plan(known: Situation, scope: Scope) -> Plan:
    listed = known.listed
    if known.skipped_by:
        skipped = bare(listed, reason=f"the configuration skips {known.skipped_by!r}")
        return Plan(skipped.with_state(skipped=True, absent=listed.probe.absent))
    if listed.probe.absent or not (known.in_reach or listed.probe.fingerprint):
        return Plan(listed)
    if listed.reported.get("compiler") is False:
        return Plan(bare(listed, reason="its driver has no compiler"))

    old = known.old if known.in_reach else listed
    start, wanted = _starting_point(known, old), known.in_reach and known.chosen
    if not (wanted and scope.is_anew):
        same_driver = old and old.driver_version == listed.driver_version
        inherited = records.unversioned(old) if old and same_driver else {}
        if known.system and not known.system.probe.stale:
            inherited |= known.system.probe.records
        start = records.with_bars(start, known.bars, inherited)
    entry, has_work = _settled(start, Agenda(scope._replace(force=False)), known.overrides)
    if known.barred:
        return Plan(entry or bare(listed, "unusable", known.barred))
    same_card = old and (old.uuid, old.pci_address) == (listed.uuid, listed.pci_address)
    if not entry and old and same_card and old.probe.fingerprint:
        entry = old._replace(position=listed.position, driver=listed.driver).with_state(stale=True)
    entry = entry or bare(listed, reason=_NOT_YET).with_state(stale=wanted, retry=_NOT_YET)
    entry = entry.with_state(selection=listed.probe.selection, absent=False)
    return Plan(entry, start if wanted and (has_work or scope.force) else None)


def _starting_point(known: Situation, old: Entry | None) -> Entry:
    """The old entry if it was made under the same fingerprint, else an empty one."""
    listed = known.listed
    same = old and (not known.in_reach or old.probe.fingerprint == known.fingerprint)
    if old and same and known.same_files and not old.probe.stale:
        kept = {name: getattr(old, name) for name in ("depth", "findings", "selftest", "probe")}
        return listed._replace(**kept).with_state(selection=listed.probe.selection, absent=False)
    return bare(listed).with_state(fingerprint=known.fingerprint)


def _settled(start: Entry, agenda: Agenda, wanted: Mapping[str, Any]) -> tuple[Entry | None, bool]:
    """The entry without what is outdated, and whether anything is left to ask the device."""
    entry, has_work = overrides.removed(start), False
    for probe in catalog.PROBES.values():
        entry = without_outdated(entry, probe, wanted)
        has_work |= agenda.is_due(probe, entry)
        if ends_at(probe, entry):
            break
        has_work |= overrides.to_test(entry, probe, wanted, start) is not None
        entry = overrides.applied(entry, probe, wanted, start, None)
    return concluded(entry, start.selftest.at if start.selftest else None), has_work


def without_outdated(entry: Entry, probe: Probe, wanted: Mapping[str, Any]) -> Entry:
    return entry if records.holds(probe, entry, wanted) else records.without_record(entry, probe)


def ends_at(probe: Probe, entry: Entry) -> bool:
    """Nothing runs after an essential probe that has not succeeded."""
    record = entry.probe.records.get(probe.name)
    return probe.essential and not (record and record.outcome in records.SUCCEEDED)


def concluded(entry: Entry, tested_at: str | None) -> Entry | None:
    """With the status that its records give. None if they do not say whether the device works."""
    untested = any(ends_at(probe, entry) for probe in catalog.PROBES.values())
    if untested and not records.first_failure(entry):
        return None
    entry = records.summarised(entry)
    checks = sum(record.checks for record in entry.probe.records.values())
    summary = SelftestSummary(entry.status == "valid", checks, tested_at)
    missing = {p.depth for name, p in catalog.PROBES.items() if name not in entry.probe.records}
    if entry.status == "valid":
        entry = entry.with_findings(
            {k: audits.NOT_AUDITED for k in audits.KEYS if k not in entry.findings}
        )
    return entry._replace(
        selftest=summary if entry.status in ("valid", "invalid") else None,
        depth=None if "quick" in missing else "quick" if "full" in missing else "full",
    ).with_state(stale=False)
