"""clinfo-plus probe"""

from argparse import Namespace
from collections.abc import Callable, Sequence

from clinfo_plus.cli import output, progress
from clinfo_plus.host import config, locate, target
from clinfo_plus.probing.planning import Scope
from clinfo_plus.probing.probe import probe
from clinfo_plus.probing.settings import unread_files
from clinfo_plus.profile import catalog
from clinfo_plus.profile.model import Entry
from clinfo_plus.service import problems


def run(options: Namespace) -> int:
    only = [probe for name in options.only or () for probe in catalog.named(name)]
    store = target.to_probe(options)
    settings = config.load(options.config)
    scope = Scope("quick" if options.quick else "full", options.force, options.device, only)
    for lapse in unread_files(options.config):
        output.complain(f"{lapse}.")
    with progress.watching(options.verbose, _overview) as watcher:
        report = probe(store, settings, scope, watcher)

    # The table is of what readers now get, which for a user includes the system's profile.
    own = report.survey
    survey = locate.through(store).survey if store.role == "user" else own
    chosen, wrong = problems.of_probe(own, survey, options.device, settings.expect)
    wrong += report.setbacks

    if report.written and chosen:
        _overview()(chosen)
    verb = "Wrote" if report.written else "Nothing has changed in"
    output.say(f"{verb} {store.path}: {problems.census(survey.devices)}.")
    for problem in wrong:
        output.complain(problem)
    return 1 if wrong else 0


def _overview() -> Callable[[Sequence[Entry]], None]:
    """It takes a tenth of a second to import. That is free while a child starts."""
    from clinfo_plus.cli import overview

    return overview.say
