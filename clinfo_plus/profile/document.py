"""Between records and the plain data that YAML and JSON hold, checking it on the way in."""

import functools
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar

from clinfo_plus.profile import layout
from clinfo_plus.profile.deferred import Deferred
from clinfo_plus.profile.kinds import Field
from clinfo_plus.profile.model import (
    Driver,
    Entry,
    Finding,
    Health,
    Machine,
    Record,
    SelftestSummary,
    State,
    Survey,
    Together,
)
from clinfo_plus.version import SCHEMA

Document = dict[str, Any]
Item = TypeVar("Item")
_ABSENT = object()
_EVIDENCE_KEYS = {field.key for field in layout.EVIDENCE}


class MalformedError(ValueError):
    """The data is not a profile. The message names the key."""


class NewerSchemaError(MalformedError):
    """The data is a profile from a later release."""


def from_survey(survey: Survey) -> Document:
    return {
        **_write(
            survey, layout.HEAD, only_if_set=["default_setting", "default_is_own", "settings"]
        ),
        "devices": [from_entry(entry) for entry in survey.devices],
        "drivers": [
            _write(d, layout.DRIVER, only_if_set=["crashed", "configured", "went_down"])
            for d in survey.drivers
        ],
        **({"together": _set(_write(survey.together, layout.TOGETHER))} if survey.together else {}),
        "machine": _write(survey.machine, layout.MACHINE, only_if_set=["icd_files", "narrowed_by"]),
    }


def from_entry(entry: Entry) -> Document:
    from clinfo_plus.profile.catalog import VALUES

    document = {**_write(entry, layout.IDENTITY), "reported": dict(entry.reported)}
    findings = {key: entry.findings[key] for key in VALUES if key in entry.findings}
    for key, finding in findings.items():
        *topics, name = key.split(".")
        section = document
        for topic in topics:
            section = section.setdefault(topic, {})
        section[name] = finding.value
    document["selftest"] = _write(entry.selftest, layout.SELFTEST) if entry.selftest else None
    if health := _set(from_health(entry.health)):
        document["health"] = health
    document["evidence"] = {key: evidence_of(finding) for key, finding in findings.items()}
    records = {name: _set(_write(r, layout.RECORD)) for name, r in entry.probe.records.items()}
    document["probe"] = _set({**_write(entry.probe, layout.STATE), "records": records})
    return document


def from_health(health: Health) -> Document:
    return {field.key: health.get(field.key) for field in layout.HEALTH}


def evidence_of(finding: Finding) -> Document:
    fixed = _set({f.key: getattr(finding, f.key) for f in layout.EVIDENCE if f.key != "reported"})
    claim = {} if finding.claim is None else {"reported": finding.claim}
    return {**fixed, **claim, **finding.details}


def to_finding(value: Any, evidence: Any, where: str = "") -> Finding:
    fixed = _read(evidence, layout.EVIDENCE, where)
    details = {name: detail for name, detail in evidence.items() if name not in _EVIDENCE_KEYS}
    claim = fixed.pop("reported", None)
    return Finding(value, **fixed, details=details, claim=claim)


def to_survey(document: Any, *, ours: bool = False) -> Survey:
    """A document that is `ours`, as this release wrote it, needs neither checks nor the catalog."""
    head = _read(document, layout.HEAD[:1], "")
    if head["schema"] > SCHEMA:
        raise NewerSchemaError(f"it has schema {head['schema']}, and this release reads {SCHEMA}")
    devices = tuple(to_entry(*item, ours) for item in _items(document, "devices", required=True))
    for id, count in Counter(entry.id for entry in devices).most_common(1):
        if count > 1:
            raise MalformedError(f"two devices have the id {id}")
    together = document.get("together")
    return Survey(
        **_read(document, layout.HEAD, ""),
        machine=Machine(**_read(document.get("machine") or {}, layout.MACHINE, "machine.")),
        drivers=tuple(
            Driver(**_read(driver, layout.DRIVER, where))
            for driver, where in _items(document, "drivers", required=False)
        ),
        devices=devices,
        together=Together(**_read(together, layout.TOGETHER, "together.")) if together else None,
    )


def to_entry(document: Any, where: str = "", ours: bool = False) -> Entry:
    identity = _read(document, layout.IDENTITY, where)
    sections = {
        name: _read(document[name], fields, f"{where}{name}.")
        for name, fields in layout.SECTIONS.items()
        if document.get(name) is not None
    }
    state = sections.get("probe", {})
    if "probe" in sections and (records := document["probe"].get("records")):
        at = f"{where}probe.records."
        state["records"] = _collect(
            _mapping(records, at), functools.partial(_record, records, at), ours
        )
    findings: Mapping[str, Finding]
    if ours:
        evidence = document["evidence"]
        findings = Deferred(
            evidence, lambda key: to_finding(_dig(document, key, ""), evidence[key])
        )
    else:
        findings = _findings(document, where)
    return Entry(
        **identity,
        reported=sections.get("reported", {}),
        findings=findings,
        selftest=SelftestSummary(**sections["selftest"]) if "selftest" in sections else None,
        probe=State(**state),
        health=Health.of(sections.get("health", {})),
    )


def _record(records: Document, where: str, name: str) -> Record:
    return Record(**_read(records[name], layout.RECORD, f"{where}{name}."))


def _collect(keys: Document, read: Callable[[str], Item], ours: bool) -> Mapping[str, Item]:
    return Deferred(keys, read) if ours else {key: read(key) for key in keys}


def _findings(document: Document, where: str) -> dict[str, Finding]:
    from clinfo_plus.profile.catalog import VALUES

    all_evidence = _mapping(document.get("evidence") or {}, f"{where}evidence.")
    findings = {}
    for key, field in VALUES.items():
        value = _dig(document, key, where)
        if value is _ABSENT:
            if key not in all_evidence:
                continue
            value = None
        _check(value, field, where)
        # A value that someone wrote in by hand, without evidence, is a claim like any other.
        evidence = all_evidence.get(key) or {"source": "override"}
        findings[key] = to_finding(value, evidence, f"{where}evidence.{key}.")
    return findings


def _dig(document: Document, key: str, where: str) -> Any:
    value: Any = document
    for name in key.split("."):
        if value is None or name not in _mapping(value, where):
            return _ABSENT
        value, where = value[name], f"{where}{name}."
    return value


def _items(document: Document, name: str, *, required: bool) -> list[tuple[Any, str]]:
    items = document.get(name, None if required else [])
    if not isinstance(items, list):
        raise MalformedError(f"{name} should be a list")
    return [(item, f"{name}[{index}].") for index, item in enumerate(items)]


def _mapping(value: Any, where: str) -> Document:
    if not isinstance(value, dict):
        raise MalformedError(f"{where.rstrip('.') or 'its content'} should be a mapping")
    return value


def _read(section: Any, fields: Iterable[Field], where: str) -> Document:
    """The fields that `section` gives a value; keys from later releases are ignored."""
    _mapping(section, where)
    values = {}
    for field in fields:
        value = section.get(field.key)
        _check(value, field, where)
        if value is not None:
            values[field.key] = value
    return values


def _check(value: Any, field: Field, where: str) -> None:
    if value is None:
        if field.required:
            raise MalformedError(f"{where}{field.key} is missing")
    elif not field.kind.accepts(value):
        raise MalformedError(
            f"{where}{field.key} should be {field.kind.description}, not {value!r:.60}"
        )


def _write(record: Any, fields: Iterable[Field], only_if_set: Iterable[str] = ()) -> Document:
    values = {field.key: getattr(record, field.key) for field in fields}
    return {key: value for key, value in values.items() if value or key not in only_if_set}


def _set(values: Document) -> Document:
    return {key: value for key, value in values.items() if value}
