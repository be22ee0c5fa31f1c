"""The flat companion of a profile, which include/clinfo_plus.h reads.

clinfo-plus-profile(5) describes the format. Programs keep their own copy of the header, so a key
here never changes its meaning.
"""

import os
import re
import zlib
from collections.abc import Iterator
from typing import Any

from clinfo_plus.profile.model import Entry, Survey

START = b"clinfo-plus.flat=1\n"

Line = tuple[str | bytes, Any]


def sections(survey: Survey) -> bytes:
    return b"".join(_line(key, value) for key, value in _lines(survey) if _is_set(value))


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


def _is_set(value: Any) -> bool:
    return value not in (None, "", [])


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
    yield from ((f"hardware.{address}", text) for address, text in machine.hardware.items())
    for place in machine.registries:
        yield from (("section", "registry"), ("place", os.fsencode(place)))
        for path, content in machine.icd_files.items():
            if place in (path, os.path.dirname(path)):
                name = os.fsencode(os.path.basename(path))
                yield b"icd." + name, content.encode("latin-1", "replace")
    for driver in survey.drivers:
        yield from (("section", "driver"), ("library", driver.library))
        yield from ((os.fsencode(f"file.{name}"), at) for name, at in driver.files.items())
    for entry in survey.devices:
        yield "section", "device"
        yield from _device(entry)


def _device(entry: Entry) -> Iterator[Line]:
    from clinfo_plus.profile import catalog, layout, macros, query
    from clinfo_plus.profile.kinds import spell

    trusted = entry.status == "valid" and not entry.probe.stale
    identity = [field.key for field in layout.IDENTITY]
    yield "stale", "true" if entry.probe.stale else None
    for key in dict.fromkeys([*identity, *(catalog.KEYS if trusted else ())]):
        if _is_set(value := query.lookup(entry, key)):
            yield key, spell(value)
    if trusted:
        yield "build_options", " ".join(macros.option_list(entry, stable=True))
