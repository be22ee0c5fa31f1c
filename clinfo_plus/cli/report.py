"""clinfo-plus report"""

import importlib.util
import os
import shlex
import sys
from argparse import Namespace
from pathlib import Path

from clinfo_plus.cli import output
from clinfo_plus.errors import InputError
from clinfo_plus.formats import report
from clinfo_plus.host import paths
from clinfo_plus.host.locate import locate
from clinfo_plus.profile import files
from clinfo_plus.profile.view import View
from clinfo_plus.service import problems


def run(options: Namespace) -> int:
    """A stale profile is still reported, with a warning and exit 4."""
    if options.output is None and sys.stdout.isatty():
        raise InputError("a report is an HTML page. Name a file for it: -o report.html")
    found = locate(options.profile)
    wrong = [f"This profile is stale: {found.stale}."] if found.stale else []
    wrong += problems.all_of(found.survey, {})
    target = None if options.output in (None, "-") else Path(os.path.expanduser(options.output))
    if target:
        _check(target, found)
    content = report.page(found.survey, found.samples(), wrong, _plotter()).encode()
    if not target:
        sys.stdout.buffer.write(content)
    elif _is_plain(target):
        files.write(files.followed(target), content, locked=False)
    else:
        target.write_bytes(content)
    found.current()
    return 0


def _is_plain(target: Path) -> bool:
    """Unlike a pipe or a device, which is written to and not replaced."""
    return not files.is_stream(target) and (target.is_file() or not target.exists())


def _check(target: Path, found: View) -> None:
    """Only an earlier report may be replaced."""
    ours = [paths.SYSTEM_CONFIG, paths.user_config(), paths.SYSTEM_PROFILE, paths.user_profile()]
    reserved = os.path.realpath(target) in (os.path.realpath(path) for path in ours if path)
    reserved |= Path(os.path.realpath(target)).parent == paths.SYSTEM_CONFIG.parent / "conf.d"
    problem = None
    if reserved or any(layer.store.owns(target) for layer in found.layers):
        problem = "belongs to the profile or the configuration"
    elif _is_plain(target) and target.exists():
        if not os.access(target, os.R_OK | os.W_OK):
            problem = "may not be replaced"
        elif not report.START.encode().startswith(files.start(target)[: len(report.START)]):
            problem = "exists, and is not a report"
    if problem:
        raise InputError(f"{target} {problem}. Name another file for the report.")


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
