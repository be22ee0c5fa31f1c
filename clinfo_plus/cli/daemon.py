"""clinfo-plus daemon"""

import contextlib
import os
from argparse import Namespace

from clinfo_plus.cli import writing
from clinfo_plus.formats import exports
from clinfo_plus.formats.text import printable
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
        # Unbuffered, or Python would try the line again as it exits, and fail.
        os.write(2, f"clinfo-plus: {printable(text)}\n".encode())
