"""clinfo-plus daemon"""

import contextlib
from argparse import Namespace

from clinfo_plus.cli import output, writing
from clinfo_plus.formats import exports
from clinfo_plus.service.daemon import Daemon
from clinfo_plus.service.signals import Signals


def run(options: Namespace) -> int:
    store = writing.store_for(options)
    with Signals() as signals:
        Daemon(store, options.config, signals, _log, exports.keep).serve()
    return 0


def _log(text: str) -> None:
    """A log that is closed or full is no reason to let the profile go stale."""
    with contextlib.suppress(OSError):
        output.complain(text)
