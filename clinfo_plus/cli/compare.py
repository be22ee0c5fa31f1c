"""clinfo-plus compare"""

import os
from argparse import Namespace
from pathlib import Path
from typing import Any, NamedTuple

from clinfo_plus.cli import output
from clinfo_plus.errors import Error, InputError
from clinfo_plus.formats import changes, evidence
from clinfo_plus.formats.comparison import Difference, Omissions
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
    omitted = Omissions()
    ratio = options.tolerance and 1 / (1 - options.tolerance)
    result = (_among if many else _over_time)(options, ratio, omitted)
    if options.json:
        differences = [difference._asdict() for difference in result.differences]
        output.say_json(
            {**result._asdict(), "differences": differences, "not_compared": omitted.as_data()}
        )
    else:
        for group in result.groups:
            output.say("{devices} × {model}, in {machines} of the profiles".format(**group))
        for difference in result.differences:
            output.say(_line(difference, many))
        output.say(result.summary)
        for omission in omitted.as_data():
            output.say(_omission(**omission))
    for problem in result.unreadable:
        output.complain(problem)
    return InputError.exit_code if result.unreadable else int(bool(result.differences))


def _read(file: str | Path) -> Survey:
    if not os.path.exists(file):
        raise InputError(f"there is no file {file}.")
    return Store(Path(file)).read()


def _wanted(found: list[Difference], options: Namespace) -> list[Difference]:
    return [each for each in found if each.is_regression or not options.regressions]


def _among(options: Namespace, ratio: float | None, omitted: Omissions) -> _Result:
    fleet, files, unreadable = Fleet(ratio, omitted), options.files, []
    for file in dict.fromkeys(files):
        try:
            fleet.add(file, _read(file))
        except Error as error:
            unreadable.append(str(error))
    odd = _wanted(fleet.oddities(), options)
    read = len(set(files)) - len(unreadable)
    summary = f"Odd ones out: {len({each.file for each in odd})} of {read} profiles."
    return _Result(summary, odd, fleet.groups(), unreadable)


def _over_time(options: Namespace, ratio: float | None, omitted: Omissions) -> _Result:
    """Two files; one, and this machine's profile; or with none, this machine's last change."""
    paths = list(map(Path, options.files))
    # Each is read once, since it may be a pipe. A bad file comes before a missing profile.
    surveys = {path: _read(path) for path in dict.fromkeys(paths)}
    if len(paths) < 2:
        here = locate(options.profile)
        paths = [*(paths or here.store.history()), here.store.path]
        surveys[here.store.path] = here.survey
    newer = surveys[paths[-1]]
    for old, new in zip(paths[-2::-1], paths[::-1], strict=False):
        older = surveys.get(old) or _read(old)
        if found := changes.between(older, newer, str(new), ratio, omitted):
            found = _wanted(found, options)
            summary = "From" if found else "No regression from"
            return _Result(f"{summary} {old} to {new}, written {newer.probed_at}.", found, [], [])
        newer = older
    return _Result("No difference." if paths[1:] else "There is no earlier profile.", [], [], [])


def _omission(reason: str, keys: list[str], devices: int) -> str:
    what = ", ".join(keys[:3]) + (f" and {len(keys) - 3} more" if keys[3:] else "")
    where = f"{devices} device{'s' if devices > 1 else ''}"
    return f"Not compared on {where}, because {reason}: {what or 'all measured values'}."


def _line(difference: Difference, many: bool) -> str:
    file, devices, key, *values = difference
    expected, found = (evidence.shown(key, value) for value in values)
    change = f"{key} is {found}, not {expected}" if many else f"{key} was {expected}, is {found}"
    if key == "busy":
        change = f"the device was busy while {len(difference.found)} of its figures were taken"
    return ": ".join(filter(None, [file if many else "", ", ".join(devices), change]))
