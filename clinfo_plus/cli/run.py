"""clinfo-plus run"""

import contextlib
import errno
import os
import signal
from argparse import Namespace
from collections.abc import Mapping, Sequence

from clinfo_plus.cli import env, output
from clinfo_plus.cli.arguments import UsageError
from clinfo_plus.host import shell

_CANNOT_RUN, _NOT_FOUND = 126, 127  # as env(1) has them


def run(options: Namespace) -> int:
    words = options.program[1:] if options.program[:1] == ["--"] else options.program
    if not words:
        raise UsageError("name a program, as in: clinfo-plus run -- clinfo")
    variables = shell.applied(os.environ, {"LC_CTYPE": _own_locale(), **env.changes(options)})
    # Python ignores these two, and a program would inherit that.
    handlers = {n: signal.signal(n, signal.SIG_DFL) for n in (signal.SIGPIPE, signal.SIGXFSZ)}
    failure = _become(words, variables)
    for number, handler in handlers.items():
        signal.signal(number, handler)
    output.complain(f"cannot run {words[0]!r}: {failure.strerror}.")
    return _NOT_FOUND if failure.errno == errno.ENOENT else _CANNOT_RUN


def _own_locale() -> str | None:
    """In the C locale, Python sets LC_CTYPE for itself."""
    now = os.environ.get("LC_CTYPE")
    with contextlib.suppress(OSError), open("/proc/self/environ", "rb") as file:
        given = (item for item in file.read().split(b"\0") if item.startswith(b"LC_CTYPE="))
        was = next((os.fsdecode(item.partition(b"=")[2]) for item in given), None)
        return was if now in ("C.UTF-8", "C.utf8", "UTF-8") else now
    return now


def _become(words: Sequence[str], variables: Mapping[str, str]) -> OSError:
    """It returns only if it fails."""
    try:
        if not words[0]:
            raise OSError(errno.ENOENT, os.strerror(errno.ENOENT))
        os.execvpe(words[0], [*words], variables)
    except OSError as error:
        if error.errno == errno.ENOEXEC:
            import shutil

            # As execvp(3) does for a script with no #! line.
            script = shutil.which(words[0], path=variables.get("PATH")) or words[0]
            os.execve("/bin/sh", ["/bin/sh", script, *words[1:]], variables)
        return error
