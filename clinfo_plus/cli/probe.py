"""clinfo-plus probe"""

from argparse import Namespace

from clinfo_plus.cli import output, progress, writing
from clinfo_plus.host import config
from clinfo_plus.profile import query
from clinfo_plus.service import health
from clinfo_plus.service.plan import Request
from clinfo_plus.service.probe import probe


def run(options: Namespace) -> int:
    store = writing.store_for(options)
    settings = config.load(options.config)
    request = Request("quick" if options.quick else "full", options.force, options.device)
    with progress.watching() as watcher:
        report = probe(store, settings, request, watcher)

    survey = report.survey
    chosen = survey.devices
    problems = [*health.driver_problems(survey), *health.shortfalls(survey, settings.expect)]
    if options.device is not None and (matches := query.matching(chosen, options.device)):
        drivers = {entry.driver for entry in matches}
        theirs = tuple(driver for driver in survey.drivers if driver.library in drivers)
        chosen = tuple(matches)
        problems = list(health.driver_problems(survey._replace(drivers=theirs)))
    problems += [*health.device_problems(chosen), *report.setbacks]

    if report.written and chosen:
        from clinfo_plus.cli import tables

        tables.summarise(chosen)
        output.say()
    verb = "Wrote" if report.written else "Nothing has changed in"
    output.say(f"{verb} {store.path}: {health.census(survey.devices)}.")
    for problem in problems:
        output.complain(problem)
    return 1 if problems else 0
