"""The page that opens a bug report."""

import shlex
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from clinfo_plus.formats import faults
from clinfo_plus.formats.text import printable
from clinfo_plus.profile.kinds import spell
from clinfo_plus.profile.model import HIDDEN

_CASES = """\
Each case has its kernel in kernel.cl, its build options and launches in case.json, and its data
as raw bytes in input-*.bin and expected.bin. If it ran while this was written, actual.bin has what
the device gave."""
_TESTS = """\
Each fault has a folder with a test.py, or with a kernel.cl and the data that sweep.py describes.
`python3 run_test.py FOLDER [BUILD OPTIONS]` runs one."""
_REST = """\
report.json has all of the above and more. Names of people and machines, private paths and UUIDs
are given as <hidden>."""


def text(report: Mapping[str, Any], folders: Sequence[str]) -> str:
    return "".join(f"{printable(line)}\n" for line in _lines(report, folders))


def _lines(report: Mapping[str, Any], folders: Sequence[str]) -> Iterator[str]:
    device = report["device"]
    yield f"OpenCL fault report: {device['name']}"
    yield f"Written by {report['written_by']} at {report['at']}."
    found = [line for fault in report["faults"] for line in _fault(fault)]
    yield from _section("What failed", [*report["failed_checks"], *found] or ["Nothing."])
    settings = {name: f"{name}={shlex.quote(value)}" for name, value in report["variables"].items()}
    hidden = [setting for setting in settings.values() if HIDDEN in setting]
    how = [
        " ".join([*(s for s in settings.values() if s not in hidden), "python3 reproduce.py"]),
        "It needs only pyopencl, and exits 1 if a case fails, crashes or hangs.",
        *(f"Also set here: {setting}" for setting in hidden),
    ]
    yield from _section("To reproduce it", how)
    cases = [
        f"{folder}: kernel {case['kernel']}, options '{case['options'].strip()}', "
        f"seed {case.get('seed', report['seed'])}"
        for folder, case in zip(folders, report["cases"], strict=True)
    ]
    if cases or not found:
        yield from _section("Cases", cases or ["None, because the device could not be opened."])
    keys = "name", "vendor", "platform", "driver_version", "pci_address"
    facts = {key: device[key] for key in keys} | {"driver": report["driver"]["path"]}
    for title, values in {"Device": facts | report["sensors"], "System": report["system"]}.items():
        known = {k.replace("_", " "): spell(v) for k, v in values.items() if v not in (None, [])}
        yield from _section(title, [f"{name}: {value}" for name, value in known.items()])
    files = [_CASES] * bool(cases) + [_TESTS] * bool(found) + [_REST]
    yield from _section("Files", textwrap.wrap(" ".join(files), 96))


def _fault(fault: Mapping[str, Any]) -> Iterator[str]:
    yield f"{fault['folder'] or fault['name']}: {faults.told(fault)}"
    yield from (f"  {line}" for line in faults.sources(fault))
    if not fault["folder"]:
        yield "  There is no test of it here, since none could be written for this device."


def _section(title: str, lines: Sequence[str]) -> Iterator[str]:
    yield from ("", title, *(f"  {line}" for line in lines))
