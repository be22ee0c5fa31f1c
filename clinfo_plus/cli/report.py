"""clinfo-plus report"""

import importlib.util
import shlex
import sys
from argparse import Namespace
from pathlib import Path

from clinfo_plus.cli import output
from clinfo_plus.errors import InputError
from clinfo_plus.formats import report
from clinfo_plus.host.locate import locate
from clinfo_plus.service import problems


def run(options: Namespace) -> int:
    """A stale profile is still reported, with a warning and exit 4."""
    if options.output is None and sys.stdout.isatty():
        raise InputError("a report is an HTML page. Name a file for it: -o report.html")
    found = locate(options.profile)
    wrong = [f"This profile is stale: {found.stale}."] if found.stale else []
    wrong += problems.all_of(found.survey, {})
    content = report.page(found.survey, found.store.read_samples(), wrong, _plotter()).encode()
    if options.output in (None, "-"):
        sys.stdout.buffer.write(content)
    else:
        target = Path(options.output).expanduser()
        if found.store.owns(target):
            raise InputError(f"{target} is part of the profile. Name another file for the report.")
        target.write_bytes(content)
    found.current()
    return 0


def _plotter() -> report.Plotter | None:
    if not importlib.util.find_spec("matplotlib"):
        output.complain(f"the page has no plots. For those, run: {_install('matplotlib')}")
        return None
    from clinfo_plus.formats import plots

    return plots.svg


def _install(package: str) -> str:
    """The command that puts a package where this installation finds it."""
    if Path(sys.prefix, "pipx_metadata.json").exists():
        return f"pipx inject {Path(sys.prefix).name} {package}"
    if sys.prefix == "/usr":
        return f"sudo apt install python3-{package}"
    return shlex.join([sys.executable, "-m", "pip", "install", package])
