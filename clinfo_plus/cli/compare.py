"""clinfo-plus compare"""

import os
from argparse import Namespace
from pathlib import Path
from typing import Any, NamedTuple

from clinfo_plus.cli import output
from clinfo_plus.errors import Error, InputError
from clinfo_plus.formats import changes, evidence
from clinfo_plus.formats.comparison import Difference
from clinfo_plus.formats.fleet import Fleet
from clinfo_plus.host.locate import locate
from clinfo_plus.profile.model import Survey
from clinfo_plus.profile.store import Store


class _Result(NamedTuple):
    summary: str
    differences: list[Difference]
    groups: list[dict[str, Any]]
    unreadable: list[str]


def run(options: Namespace) -> int:
    many = len(options.files) > 2
    result = _among(options.files) if many else _over_time(options.files, options.profile)
    if options.json:
        differences = [difference._asdict() for difference in result.differences]
        output.say_json({**result._asdict(), "differences": differences})
    else:
        for group in result.groups:
            output.say("{devices} × {model}, in {machines} of the profiles".format(**group))
        for difference in result.differences:
            output.say(_line(difference, many))
        output.say(result.summary)
    for problem in result.unreadable:
        output.complain(problem)
    return InputError.exit_code if result.unreadable else int(bool(result.differences))


def _read(file: str | Path) -> Survey:
    if not os.path.exists(file):
        raise InputError(f"there is no file {file}.")
    return Store(Path(file)).read()


def _among(files: list[str]) -> _Result:
    fleet, unreadable = Fleet(), []
    for file in dict.fromkeys(files):
        try:
            fleet.add(file, _read(file))
        except Error as error:
            unreadable.append(str(error))
    odd = fleet.oddities()
    read = len(set(files)) - len(unreadable)
    summary = f"Odd ones out: {len({each.file for each in odd})} of {read} profiles."
    return _Result(summary, odd, fleet.groups(), unreadable)


def _over_time(files: list[str], profile: str | None) -> _Result:
    """Two files; one, and this machine's profile; or with none, this machine's last change."""
    paths = list(map(Path, files))
    # Each is read once, since it may be a pipe. A bad file comes before a missing profile.
    surveys = {path: _read(path) for path in dict.fromkeys(paths)}
    if len(paths) < 2:
        here = locate(profile)
        paths = [*(paths or here.store.history()), here.store.path]
        surveys[here.store.path] = here.survey
    newer = surveys[paths[-1]]
    for old, new in zip(paths[-2::-1], paths[::-1], strict=False):
        older = surveys.get(old) or _read(old)
        if found := changes.between(older, newer, str(new)):
            return _Result(f"From {old} to {new}, written {newer.probed_at}.", found, [], [])
        newer = older
    return _Result("No difference." if paths[1:] else "There is no earlier profile.", [], [], [])


def _line(difference: Difference, many: bool) -> str:
    file, devices, key, *values = difference
    expected, found = (evidence.shown(key, value) for value in values)
    change = f"{key} is {found}, not {expected}" if many else f"{key} was {expected}, is {found}"
    return ": ".join(filter(None, [file if many else "", ", ".join(devices), change]))
