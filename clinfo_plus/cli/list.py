"""clinfo-plus list"""

from argparse import Namespace

from clinfo_plus.cli import output, progress
from clinfo_plus.errors import DeviceError
from clinfo_plus.formats.text import printable
from clinfo_plus.profile import cards, layout
from clinfo_plus.service import problems
from clinfo_plus.service.devices import listed


def run(options: Namespace) -> int:
    with progress.watching(options.verbose) as watcher:
        survey, states, probed, found = listed(options.profile, options.config, watcher)
    if options.json:
        devices = [
            {
                **{field.key: getattr(entry, field.key) for field in layout.IDENTITY},
                **({} if probed else {"status": None}),
                "reported": entry.reported,
            }
            for entry in survey.devices
        ]
        output.say_json({"probed": probed, "devices": devices})
    else:
        rows = [
            [*map(printable, (str(index), entry.id, entry.type, state, cards.title(entry)))]
            for index, (entry, state) in enumerate(zip(survey.devices, states, strict=True))
        ]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        for row in rows:
            output.say("  ".join(map(str.ljust, row, widths)).rstrip())
    if found and found.stale:
        output.complain(f"the profile is stale: {found.stale}. {found.advice()}.")
    for problem in problems.of_drivers(survey):
        output.complain(problem)
    return 0 if survey.devices else DeviceError.exit_code
