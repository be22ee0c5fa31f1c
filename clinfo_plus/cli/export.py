"""clinfo-plus export"""

import sys
from argparse import Namespace

from clinfo_plus.formats import exports
from clinfo_plus.host.locate import locate


def run(options: Namespace) -> int:
    found = locate(options.profile)
    # To a monitor or a scheduler, that the profile is stale is the very thing to report.
    survey = found.survey if options.format in ("prometheus", "nfd") else found.current()
    text = exports.render(
        options.format, survey, options.device, stale=bool(found.stale), stable=options.stable
    )
    sys.stdout.buffer.write(text.encode(errors="replace"))
    return 0
