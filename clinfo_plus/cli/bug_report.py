"""clinfo-plus bug-report"""

import os
from argparse import Namespace
from pathlib import Path

from clinfo_plus.cli import output, progress
from clinfo_plus.formats import bug_readme
from clinfo_plus.health import bug_report
from clinfo_plus.host import config
from clinfo_plus.host.locate import locate


def run(options: Namespace) -> int:
    """A stale profile will do: the device may be the one that dropped off the bus."""
    settings, found = config.load(options.config), locate(options.profile)
    entry, access = bug_report.subject(found.store, found.survey, options.device, settings)
    folder = Path(os.path.expanduser(options.output or f"bug-report-{entry.id.replace('/', '-')}"))
    bug_report.check_folder(folder)
    with progress.watching(options.verbose) as watcher:
        report = bug_report.gather(entry, access, watcher)
    bug_report.write(folder, report, bug_readme.text(report, bug_report.names_of(report)))
    output.say(f"Wrote {folder}, about {entry.id}.")
    if not (report["failed_checks"] or report["faults"]):
        output.complain(f"no fault of {entry.id} is recorded, and none showed now.")
    return 0
