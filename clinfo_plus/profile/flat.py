"""The flat companion of a profile, which include/clinfo_plus.h reads.

clinfo-plus-profile(5) describes the format. Programs keep their own copy of the header, so a key
here never changes its meaning.
"""

import os
import re
import zlib
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from clinfo_plus.profile import query
from clinfo_plus.profile.model import Entry, Survey

START = b"clinfo-plus.flat=1\n"

Line = tuple[str | bytes, Any]


class Beneath(NamedTuple):
    """The system's profile, as a user's companion records it.

    The header of release 1.1.0 reads only one profile, so it gets the two already merged. It takes
    the system's files for a driver's, and so turns to the system's profile once they change.
    """

    files: Mapping[str, str]  # each with its stamp
    merged: Survey | None  # None if the system has no profile to merge


def sections(survey: Survey, beneath: Beneath | None = None) -> bytes:
    merged = beneath.merged if beneath else None
    lines = [*_lines(_under(merged, survey) if merged else survey)]
    if merged:
        lines.append(("section", "own profile"))
        for entry in survey.devices:
            lines += [("section", "own device"), *_device(entry)]
    body = b"".join(_line(key, value) for key, value in lines if not query.is_empty(value))
    return body + (stamps(beneath.files) if beneath else b"")


def stamps(files: Mapping[str, str]) -> bytes:
    """How a user's companion ends."""
    return b"".join(_line(*line) for line in [("section", "driver"), *_files(files)])


def _under(merged: Survey, own: Survey) -> Survey:
    """The merged devices, on the machine as the user's probe found it.

    That header refuses a device that has entries under two drivers, so only the user's is kept.
    """
    versions: dict[object, set[str]] = {}
    for entry in own.devices:
        versions.setdefault(_identity(entry), set()).add(entry.driver_version)
    devices = (
        entry
        for entry in merged.devices
        if entry.driver_version in versions.get(_identity(entry), [entry.driver_version])
    )
    merged = merged._replace(devices=tuple(devices))
    used = {entry.driver for entry in merged.devices if not entry.probe.stale}
    used -= {driver.library for driver in own.drivers}
    drivers = *own.drivers, *(driver for driver in merged.drivers if driver.library in used)
    return merged._replace(machine=own.machine._replace(narrowed_by=None), drivers=drivers)


def _identity(entry: Entry) -> object:
    return entry.platform, entry.name, entry.uuid, entry.pci_address


def sealed(body: bytes, profile: bytes, mtime_ns: int) -> bytes:
    """The whole file, tied to the profile's content. The time spares a reader its checksum."""
    rest = _tie(profile) + _line("profile.stamp", f"{len(profile)} bytes, {mtime_ns}") + body
    return START + _checksum("checksum", rest) + rest


def belongs_to(content: bytes, profile: bytes) -> bool:
    """Whether `content` is whole, and was written with this profile."""
    rest = content.removeprefix(START).partition(b"\n")[2]
    return content.startswith(START + _checksum("checksum", rest) + _tie(profile))


def _tie(profile: bytes) -> bytes:
    return _checksum("profile.checksum", profile)


def _checksum(key: str, content: bytes) -> bytes:
    return _line(key, f"{zlib.adler32(content):08x}")


def _line(key: str | bytes, value: str | bytes) -> bytes:
    def escaped(text: str | bytes, special: bytes) -> bytes:
        return re.sub(special, lambda found: b"%%%02X" % ord(found[0]), _encoded(text))

    return b"%s=%s\n" % (escaped(key, rb"[\0-\x1f%=]"), escaped(value, rb"[\0-\x1f%]"))


def _encoded(text: str | bytes) -> bytes:
    return text if isinstance(text, bytes) else text.encode(errors="surrogateescape")


def _lines(survey: Survey) -> Iterator[Line]:
    machine = survey.machine
    yield "section", "machine"
    yield from ((k, getattr(machine, k)) for k in ("host", "identity", "processor", "narrowed_by"))
    yield "settings", survey.settings
    yield from ((f"hardware.{address}", text) for address, text in machine.hardware.items())
    for place in machine.registries:
        yield from (("section", "registry"), ("place", os.fsencode(place)))
        for path, content in machine.icd_files.items():
            if place in (path, os.path.dirname(path)):
                yield _icd(path, content)
    for driver in survey.drivers:
        yield from (("section", "driver"), ("library", driver.library), *_files(driver.files))
        if icd := driver.registered_in:
            yield "registered_in", os.fsencode(icd)
            yield from [_icd(icd, machine.icd_files[icd])] if icd in machine.icd_files else []
    for entry in survey.devices:
        yield "section", "device"
        yield from _device(entry)


def _icd(path: str, content: str) -> Line:
    return b"icd." + os.fsencode(os.path.basename(path)), content.encode("latin-1", "replace")


def _files(files: Mapping[str, str]) -> Iterator[Line]:
    return ((os.fsencode(f"file.{name}"), stamp) for name, stamp in files.items())


def _device(entry: Entry) -> Iterator[Line]:
    from clinfo_plus.profile import catalog, layout, macros
    from clinfo_plus.profile.kinds import spell

    trusted = query.is_trusted(entry)
    identity = [field.key for field in layout.IDENTITY]
    yield from ((f"layer.{name}", spell(fact) if fact else None) for name, fact in _facts(entry))
    yield "stale", "true" if entry.probe.stale else None
    for key in dict.fromkeys([*identity, *(catalog.KEYS if trusted else ())]):
        if not query.is_empty(value := query.lookup(entry, key), key):
            yield key, spell(value)
    if trusted:
        yield "build_options", " ".join(macros.option_list(entry, "stable"))


def _facts(entry: Entry) -> Iterator[tuple[str, Any]]:
    """What `layers` goes by, besides the values. These lines must come first."""
    from clinfo_plus.profile import layers

    yield from (("failing", entry.health.failing), ("retry", bool(entry.probe.retry)))
    yield "own_settings", [*entry.probe.own_settings]
    yield from (("system_settings", entry.probe.system_settings), ("skipped", entry.probe.skipped))
    if query.is_trusted(entry):
        overridden, findings = layers.overridden(entry), entry.findings.items()
        yield "overridden", [*overridden]
        yield from ((f"resting_on.{key}", resting) for key, resting in overridden.items())
        yield "absent", [key for key, f in findings if f.known and query.is_empty(f.value, key)]
