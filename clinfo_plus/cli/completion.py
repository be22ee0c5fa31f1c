"""What may come next on a command line. argcomplete asks on behalf of the shell."""

import argparse
import contextlib
from collections.abc import Callable, Iterable

import argcomplete
from argcomplete.completers import DirectoriesCompleter, FilesCompleter

from clinfo_plus import audit_tests
from clinfo_plus.cli import arguments
from clinfo_plus.errors import Error
from clinfo_plus.host.locate import locate
from clinfo_plus.profile import catalog


def answer() -> None:
    """Give the shell its candidates, and exit."""
    argcomplete.autocomplete(
        arguments.parser(arguments.COMMANDS),
        always_complete_options=False,
        default_completer=_values,  # type: ignore[arg-type]
    )


def _values(
    prefix: str, action: argparse.Action, parsed_args: argparse.Namespace, **_: object
) -> list[str]:
    sources: dict[object, Callable[[], Iterable[str]]] = {
        "KEY": lambda: catalog.KEYS,
        "NAME": lambda: catalog.PROBES,
        "TEST": lambda: (
            n for area in catalog.AUDITED for n in (area, *audit_tests.names_in(area))
        ),
        "D": lambda: _devices(parsed_args.profile),
        "FILE": lambda: FilesCompleter()(prefix=prefix),
        "-- PROGRAM": lambda: FilesCompleter()(prefix=prefix),
        "DIR": lambda: DirectoriesCompleter()(prefix=prefix),
    }
    return list(sources.get(action.metavar, list)())


def _devices(profile: str | None) -> list[str]:
    with contextlib.suppress(Error):
        devices = locate(profile).survey.devices
        return list(dict.fromkeys(name for entry in devices for name in (entry.id, entry.type)))
    return []
