"""A record of the kernels that each probe and health test had at its present version.

A stored profile keeps a probe's values until that version rises. A kernel that changed under the
same version would leave every user with the values of the old one, or with its baselines.
"""

import hashlib
import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import TypedDict

from clinfo_plus.profile.catalog import PROBES
from clinfo_plus.profile.health_catalog import TESTS
from scripts import kernel_files

ROOT = Path(__file__).parents[1]
RECORD = "tests/data/kernel-versions.json"

_HEALTH = "health_tests"
_STRING = r""""(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"""
_COMMENT = r"//[^\n]*|/\*.*?\*/"
# A space after a macro's name makes its parameters part of its body.
_MACRO_WITH_PARAMETERS = r"(?<=define )\w+\("
_OPERATOR = r"<<=|>>=|\+\+|--|->|<<|>>|&&|\|\||##|[-+*/%&|^<>=!]="
_TOKEN = rf"{_STRING}|{_MACRO_WITH_PARAMETERS}|\w+|{_OPERATOR}|\S"


class Kernels(TypedDict):
    version: int
    files: dict[str, str]  # each one's digest, by its path in the package


def digest(source: str) -> str:
    """Comments and white space do not count, except where a directive ends."""
    code = re.sub(
        rf"({_STRING})|{_COMMENT}",
        lambda found: found[1] or " ",
        source.replace("\\\n", ""),
        flags=re.DOTALL,
    )
    tokens = []
    for line in code.splitlines():
        words = re.findall(_TOKEN, re.sub(r"^\s*#\s*define\s+", "#define ", line))
        tokens += [*words, "\n"] if words[:1] == ["#"] else words
    return hashlib.sha256(" ".join(tokens).encode()).hexdigest()[:12]


def current(package: Path = ROOT / "clinfo_plus") -> dict[str, Kernels]:
    # An audit has no kernel files, and is due by itself when a test is added.
    places = {n: f"probes/{p.folder}" for n, p in sorted(PROBES.items()) if p.depth != "audit"}
    places |= {f"{_HEALTH}/{name}": f"{_HEALTH}/{name}" for name in TESTS}
    versions = {name: probe.version for name, probe in PROBES.items()}
    versions |= {f"{_HEALTH}/{name}": test.version for name, test in TESTS.items()}
    used = {place: kernel_files.used_by(package / place) for place in set(places.values())}
    digests = {path: digest(path.read_text()) for path in set().union(*used.values())}
    return {
        name: Kernels(
            version=versions[name],
            files={str(p.relative_to(package)): digests[p] for p in sorted(used[place])},
        )
        for name, place in places.items()
    }


def recorded() -> dict[str, Kernels]:
    """A missing record is an error, or deleting it would accept any change."""
    record: dict[str, Kernels] = json.loads((ROOT / RECORD).read_text())
    return record


def complaints(record: Mapping[str, Kernels], now: Mapping[str, Kernels]) -> dict[str, str]:
    """What to do, for each probe whose version is too low. A file may move without a new one."""
    found = {}
    for name in sorted(record.keys() & now.keys()):
        old, new = record[name], now[name]
        changed = {*old["files"].values()} ^ {*new["files"].values()}
        files = {p for each in (old, new) for p, mark in each["files"].items() if mark in changed}
        folder = name if name.startswith(_HEALTH) else f"probes/{name.partition('.')[0]}"
        where = f"in clinfo_plus/{folder}/__init__.py"
        if files and new["version"] <= old["version"]:
            found[name] = (
                f"{name} uses {' and '.join(sorted(files))}, which changed. "
                f"Raise its version to {old['version'] + 1} {where}, so that it runs again after "
                "an upgrade. Then run `make generate`."
            )
        elif new["version"] < old["version"]:
            found[name] = f"{name} had version {old['version']}. Restore that {where}."
    return found


def updated(record: Mapping[str, Kernels], now: Mapping[str, Kernels]) -> dict[str, Kernels]:
    """A probe keeps its old entry until its version is high enough."""
    return {**now, **{name: record[name] for name in complaints(record, now)}}


def record_text() -> str:
    """A line for each probe, so that changes to different probes merge."""
    entries = updated(recorded(), current()).items()
    return "{\n" + ",\n".join(f'"{name}": {json.dumps(each)}' for name, each in entries) + "\n}\n"
