"""Between records and the plain data that YAML and JSON hold, checking it on the way in."""

import functools
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from clinfo_plus.profile import layout
from clinfo_plus.profile.fields import VALUES, Field
from clinfo_plus.profile.model import (
    Driver,
    Entry,
    Finding,
    Machine,
    Progress,
    SelftestSummary,
    Survey,
)
from clinfo_plus.version import SCHEMA

Document = dict[str, Any]
_ABSENT = object()


class MalformedError(ValueError):
    """The data is not a profile. The message names the key."""


class NewerSchemaError(MalformedError):
    """The data is a profile from a later release."""


def from_survey(survey: Survey) -> Document:
    return {
        **_write(survey, layout.HEAD),
        "devices": [from_entry(entry) for entry in survey.devices],
        "drivers": [_write(driver, layout.DRIVER) for driver in survey.drivers],
        "machine": _write(survey.machine, layout.MACHINE),
    }


def from_entry(entry: Entry) -> Document:
    document = {**_write(entry, layout.IDENTITY), "reported": dict(entry.reported)}
    findings = {key: entry.findings[key] for key in VALUES if key in entry.findings}
    for key, finding in findings.items():
        *topics, name = key.split(".")
        section = document
        for topic in topics:
            section = section.setdefault(topic, {})
        section[name] = finding.value
    document["selftest"] = _write(entry.selftest, layout.SELFTEST) if entry.selftest else None
    document["evidence"] = {key: evidence_of(finding) for key, finding in findings.items()}
    progress = _write(entry.probe, layout.PROGRESS)
    document["probe"] = {name: value for name, value in progress.items() if value}
    return document


def evidence_of(finding: Finding) -> Document:
    fixed = {name: value for name, value in _write(finding, layout.EVIDENCE).items() if value}
    return {**fixed, **finding.details}


def to_survey(document: Any, *, ours: bool = False) -> Survey:
    """A document that is `ours`, as we wrote it, has each device's findings read only if used."""
    head = _read(document, layout.HEAD[:1], "")
    if head["schema"] > SCHEMA:
        raise NewerSchemaError(f"it has schema {head['schema']}, and this release reads {SCHEMA}")
    devices = tuple(to_entry(*item, ours) for item in _items(document, "devices", required=True))
    ids = [entry.id for entry in devices]
    if len(set(ids)) < len(ids):
        raise MalformedError(f"two devices have the id {max(ids, key=ids.count)}")
    return Survey(
        **_read(document, layout.HEAD, ""),
        machine=Machine(**_read(document.get("machine") or {}, layout.MACHINE, "machine.")),
        drivers=tuple(
            Driver(**_read(driver, layout.DRIVER, where))
            for driver, where in _items(document, "drivers", required=False)
        ),
        devices=devices,
    )


def to_entry(document: Any, where: str = "", ours: bool = False) -> Entry:
    identity = _read(document, layout.IDENTITY, where)
    sections = {
        name: _read(document[name], fields, f"{where}{name}.")
        for name, fields in layout.SECTIONS.items()
        if document.get(name) is not None
    }
    return Entry(
        **identity,
        reported=sections.get("reported", {}),
        findings=(_Deferred if ours else _findings)(document, where),
        selftest=SelftestSummary(**sections["selftest"]) if "selftest" in sections else None,
        probe=Progress(**sections.get("probe", {})),
    )


class _Deferred(Mapping[str, Finding]):
    def __init__(self, document: Document, where: str) -> None:
        self._read = functools.cache(lambda: _findings(document, where))

    def __getitem__(self, key: str) -> Finding:
        return self._read()[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._read())

    def __len__(self) -> int:
        return len(self._read())


def _findings(document: Document, where: str) -> dict[str, Finding]:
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
        fixed = _read(evidence, layout.EVIDENCE, f"{where}evidence.{key}.")
        details = {name: detail for name, detail in evidence.items() if name not in Finding._fields}
        findings[key] = Finding(value, **fixed, details=details)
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
    """The fields that `section` gives a value; keys from later releases are passed over."""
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


def _write(record: Any, fields: Iterable[Field]) -> Document:
    values = {field.key: getattr(record, field.key) for field in fields}
    return {key: dict(v) if isinstance(v, Mapping) else v for key, v in values.items()}
