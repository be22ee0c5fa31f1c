"""clinfo-plus doctor"""

from argparse import Namespace

from clinfo_plus.cli import output, progress
from clinfo_plus.profile.cards import title
from clinfo_plus.service.doctor import examine


def run(options: Namespace) -> int:
    with progress.watching(options.verbose) as watcher:
        result = examine(options.profile, options.config, options.inherited, watcher)
    drivers = {found.driver.library: [*map(title, found.devices)] for found in result.drivers}
    seen = None if result.programs is None else [entry.name for entry in result.programs]
    if options.json:
        output.say_json(
            {
                "healthy": result.healthy,
                "devices": sum(map(len, drivers.values())),
                "drivers": drivers,
                "programs_see": seen,
                "diagnoses": [each._asdict() for each in result.diagnoses],
            }
        )
        return 0 if result.healthy else 1
    for library, names in drivers.items():
        output.say(f"{library}: {'; '.join(names) or 'no device'}")
    if seen is not None:
        output.say(f"Programs in this shell see: {'; '.join(seen) or 'no device'}")
    for problem, fix, serious in result.diagnoses:
        output.say()
        output.say(f"{'Problem' if serious else 'Note'}: {problem}")
        for line in fix.splitlines():
            output.say(f"  {line}")
    if result.healthy:
        output.say()
        output.say("Nothing is wrong.")
    return 0 if result.healthy else 1
