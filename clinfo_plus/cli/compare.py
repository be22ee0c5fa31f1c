"""clinfo-plus compare"""

import os
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from clinfo_plus.cli import output
from clinfo_plus.errors import Error, InputError, NoProfileError, StaleProfileError
from clinfo_plus.formats import changes, evidence
from clinfo_plus.formats.comparison import UNKNOWN, Difference, Omissions
from clinfo_plus.formats.fleet import Fleet
from clinfo_plus.host import staleness
from clinfo_plus.host.locate import locate, store_at, through
from clinfo_plus.profile.model import Survey
from clinfo_plus.profile.store import Store
from clinfo_plus.profile.view import Staleness, View


class _Result(NamedTuple):
    summary: str
    differences: list[Difference]
    groups: list[dict[str, Any]]
    unreadable: list[str]
    stale: str | None = None  # why the newer profile proves nothing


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
        for line in _lines(result.differences, many):
            output.say(line)
        output.say(result.summary)
        for omission in omitted.as_data():
            output.say(_omission(**omission))
    for problem in result.unreadable:
        output.complain(problem)
    if result.stale:
        output.complain(result.stale)
    if result.unreadable or result.stale:
        return (InputError if result.unreadable else StaleProfileError).exit_code
    return int(bool(result.differences))


def _read(file: str | Path) -> Survey:
    if not os.path.exists(file):
        raise InputError(f"there is no file {file}.")
    return Store(Path(file)).read()


def _wanted(found: list[Difference], options: Namespace) -> list[Difference]:
    return [each for each in found if each.is_regression or not options.regressions]


def _among(options: Namespace, ratio: float | None, omitted: Omissions) -> _Result:
    fleet, files, unreadable = Fleet(ratio, omitted, gate=options.regressions), options.files, []
    for file in dict.fromkeys(files):
        try:
            fleet.add(file, _read(file))
        except Error as error:
            unreadable.append(str(error))
    odd = _wanted(fleet.oddities(), options)
    read = len(set(files)) - len(unreadable)
    summary = f"Odd ones out: {len({each.file for each in odd})} of {read} profiles."
    stale = (each.file for each in odd if each.key == "probe.stale" and options.regressions)
    why = next((f"{file} is stale, so it proves nothing." for file in stale), None)
    return _Result(summary, odd, fleet.groups(), unreadable, why)


def _over_time(options: Namespace, ratio: float | None, omitted: Omissions) -> _Result:
    """Two files; one, and this machine's profile; or with none, this machine's last change."""
    paths = list(map(Path, options.files))
    # Each is read once, since it may be a pipe. A bad file comes before a missing profile.
    surveys = {path: _read(path) for path in dict.fromkeys(paths)}
    if len(paths) < 2:
        here = locate(options.profile)
        if paths and options.regressions and here.layers[1:]:
            # What one of them has lost, the other may still have.
            raise InputError(
                f"there are two profiles here: {here.sources}. Name one after {paths[0]}."
            )
        layer = max(here.layers, key=lambda layer: layer.survey.probed_at or "")
        newer = here.survey if paths else layer.survey
        store = here.store if paths else layer.store
        paths = [*(paths or store.history()), store.path]
    else:
        here, newer = None, surveys[paths[-1]]
    stale = _staleness(paths[-1], newer, here) if options.regressions else None
    if options.regressions and not (paths[1:] or stale):
        raise NoProfileError("there is no earlier profile, so nothing was compared.")
    summary = "No difference." if paths[1:] else "There is no earlier profile."
    found: list[Difference] = []
    for old in paths[-2::-1]:
        older = surveys.get(old) or _read(old)
        found = changes.between(
            older, newer, str(paths[-1]), ratio, omitted, gate=options.regressions
        )
        if found:
            found = _wanted(found, options)
            summary = "From" if found else "No regression from"
            summary += f" {old} to {paths[-1]}, written {newer.probed_at}."
            break
    return _Result("The newer profile is stale." if stale else summary, found, [], [], stale)


def _staleness(path: Path, survey: Survey, here: View | None) -> str | None:
    """Why a gate cannot pass it. A file in use here is judged, and any other is taken as it is."""
    if (store := store_at(path)).role:
        found = through(store)
        return found.stale and f"the profile is stale: {found.stale}. {found.advice()}."
    # One that is named by --profile may well be another machine's.
    verdict = staleness.judge(survey) if here else Staleness()
    marked = (f"{entry.id} has changed" for entry in survey.devices if entry.probe.stale)
    reason = (not verdict.foreign and verdict.reason) or next(marked, None)
    return f"{path} is stale: {reason}." if reason else None


def _lines(differences: list[Difference], many: bool) -> Iterator[str]:
    """Values that have gone take one line for each device."""
    gone: dict[tuple[str, str], list[str]] = {}
    for difference in differences:
        if difference.found == UNKNOWN:
            where = difference.file if many else "", ", ".join(difference.devices)
            gone.setdefault(where, []).append(difference.key)
        else:
            yield _line(difference, many)
    for where, keys in gone.items():
        yield ": ".join(filter(None, [*where, f"there is no value for {_some(keys)}"]))


def _some(keys: list[str]) -> str:
    return ", ".join(keys[:3]) + (f" and {len(keys) - 3} more" if keys[3:] else "")


def _omission(reason: str, keys: list[str], devices: int) -> str:
    what = _some(keys)
    where = f"{devices} device{'s' if devices > 1 else ''}"
    return f"Not compared on {where}, because {reason}: {what or 'all measured values'}."


def _line(difference: Difference, many: bool) -> str:
    file, devices, key, *values = difference
    expected, found = (evidence.shown(key, value) for value in values)
    change = f"{key} is {found}, not {expected}" if many else f"{key} was {expected}, is {found}"
    if key == "busy":
        change = f"the device was busy while {len(difference.found)} of its figures were taken"
    return ": ".join(filter(None, [file if many else "", ", ".join(devices), change]))
