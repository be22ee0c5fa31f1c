"""Exports by the name of their format, and the files of them that the daemon keeps."""

import json
import os
from collections.abc import Iterator, Mapping
from pathlib import Path

from clinfo_plus.errors import Error, StaleProfileError
from clinfo_plus.formats import builds, nfd, prometheus
from clinfo_plus.profile import catalog, document, files, query
from clinfo_plus.profile.model import Health, Survey
from clinfo_plus.profile.store import Store

_FOR_BUILDS = {
    form.__name__: form
    for form in (builds.sh, builds.make, builds.cmake, builds.header, builds.options)
}
# How each format begins. A file that begins otherwise is not ours to replace or remove.
_SIGNATURES: dict[str, bytes | tuple[bytes, ...]] = {
    "json": b'{\n  "schema": 1,\n  "generated_by": "clinfo-plus ',
    "sh": (b"export CLINFO_PLUS_SIMD_", b"unset CLINFO_PLUS_SIMD_"),
    "make": b"define clinfo_plus_newline\n",
    "cmake": (b"set(CLINFO_PLUS_SIMD_", b"unset(CLINFO_PLUS_SIMD_"),
    "header": b"#ifndef CLINFO_PLUS_H\n#define CLINFO_PLUS_H\n#define CLINFO_PLUS_",
    "options": b"-DCLINFO_PLUS_",
    "prometheus": b"# HELP clinfo_plus_profile_stale ",
    "nfd": nfd.PREFIX.encode(),
}


def render(
    name: str,
    survey: Survey,
    selector: str | None = None,
    *,
    stale: bool = False,
    stable: bool = False,
) -> str:
    """Those for builds give one valid device. The others give all that `selector` leaves."""
    if name in _FOR_BUILDS:
        return _FOR_BUILDS[name](query.one(survey, selector), stable)
    devices = survey.devices if selector is None else tuple(query.select(survey.devices, selector))
    if name == "nfd":
        wanted = (e for e in devices if selector is not None or e.id == survey.default_device)
        return nfd.render(devices, next(wanted, None), stale=stale)
    if stable:
        timed = [key for key, field in catalog.VALUES.items() if not field.stable]
        devices = tuple(
            entry.without_findings(timed)._replace(health=Health()) for entry in devices
        )
    if name == "prometheus":
        return prometheus.render(survey, devices, stale=stale)
    return json.dumps(document.from_survey(survey._replace(devices=devices)), indent=2) + "\n"


def keep(exports: Mapping[str, str], store: Store, survey: Survey, stale: bool) -> Iterator[str]:
    """Bring each file up to date, and give what went wrong. One with nothing to say is removed."""
    for name, place in exports.items():
        path = store.path.parent / os.path.expanduser(place)
        try:
            if store.owns(path) or not _is_ours(name, path):
                yield f"the {name} export would overwrite {path}; give it another name"
            else:
                yield from _refresh(name, path, survey, stale)
        except OSError as error:
            yield f"cannot write the {name} export {path}: {error.strerror}"


def _is_ours(name: str, path: Path) -> bool:
    if not os.path.lexists(path):
        return True
    if path.is_symlink() or not path.is_file():
        return False
    with open(path, "rb") as file:
        return file.read(100).startswith(_SIGNATURES[name])


def _refresh(name: str, path: Path, survey: Survey, stale: bool) -> Iterator[str]:
    try:
        if stale and name in _FOR_BUILDS:
            raise StaleProfileError("the profile is stale")
        content = render(name, survey, stale=stale).encode(errors="replace")
    except Error as error:
        path.unlink(missing_ok=True)
        yield f"there is no {name} export: {error}"
    else:
        if not path.exists() or path.read_bytes() != content:
            files.write(path, content)
