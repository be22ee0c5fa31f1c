"""clinfo-plus get"""

from argparse import Namespace

from clinfo_plus.cli import output
from clinfo_plus.errors import NoProfileError, NotFoundError, StaleProfileError
from clinfo_plus.host.locate import locate
from clinfo_plus.profile import query
from clinfo_plus.profile.kinds import spell


def run(options: Namespace) -> int:
    try:
        found = locate(options.profile)
        output.say(spell(query.require(found.entry(options.device), options.key, found.advice)))
    except (NoProfileError, StaleProfileError, NotFoundError):
        if options.default is None:
            raise
        print(options.default)
    return 0
