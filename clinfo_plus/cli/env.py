"""clinfo-plus env"""

import os
import sys
from argparse import Namespace
from contextlib import AbstractContextManager

from clinfo_plus.cli import output
from clinfo_plus.host import shell
from clinfo_plus.host.shell import Changes
from clinfo_plus.host.watcher import Watcher
from clinfo_plus.programs import environment
from clinfo_plus.programs.setup import Wish


def changes(options: Namespace) -> Changes:
    """To this process's variables, from which an earlier `env` has been taken out."""

    def watching() -> AbstractContextManager[Watcher]:
        from clinfo_plus.cli import progress

        return progress.watching(options.verbose)

    wish = Wish(options.profile, options.config, options.device, options.all)
    setup = environment.setup(wish, watching)
    for note in setup.notes:
        output.complain(note if note.endswith(".") else f"{note}.")
    return setup.changes(os.environ)


def run(options: Namespace) -> int:
    new = changes(options)
    # What an earlier `env` set, and this one does not, goes back to what it was.
    wanted = {**shell.undoing(options.inherited), **new, shell.MARK: shell.mark(os.environ, new)}
    if options.json:
        output.say_json(wanted)
    else:
        sys.stdout.flush()
        sys.stdout.buffer.write(os.fsencode(_script(wanted)))
    return 0


def _script(wanted: Changes) -> str:
    """For a shell, and for systemd, which skips the lines that have no equals sign."""
    import shlex

    values = {name: value for name, value in wanted.items() if value is not None}
    lines = [
        f"unset {' '.join(shlex.quote(name) for name in wanted if name not in values)};",
        *(f"{shlex.quote(name)}={shlex.quote(value)}" for name, value in values.items()),
        f"export {' '.join(map(shlex.quote, values))}",
    ]
    return "".join(f"{line}\n" for line in lines)
