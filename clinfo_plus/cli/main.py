"""The entry point. A command's module is imported only when it runs, so that reads stay quick."""

import atexit
import gc
import importlib
import io
import os
import sys
from collections.abc import Sequence

from clinfo_plus.cli import arguments, output
from clinfo_plus.errors import Error, InputError, NotFoundError

_INTERRUPTED, _BROKEN_PIPE = 130, 141  # as a shell reports SIGINT and SIGPIPE
_NOT_STARTED = 125  # any lower code could be the program's own


def main(argv: Sequence[str] | None = None) -> int:
    # Python would spend milliseconds collecting what the exit frees anyway.
    atexit.register(gc.freeze)
    atexit.register(output.drop_unwritable)
    # A stream that the caller closed is None, and print would then take stdout for stderr.
    sys.stdout, sys.stderr = (stream or _nowhere() for stream in (sys.stdout, sys.stderr))
    if isinstance(getattr(sys.stdout, "buffer", None), io.RawIOBase):
        # With PYTHONUNBUFFERED, Python would not notice a write that was cut short.
        raw = sys.stdout.fileno()
        sys.stdout = open(raw, "w", 1, sys.stdout.encoding, closefd=False)  # noqa: SIM115
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    words = sys.argv[1:] if argv is None else argv
    own_code = _NOT_STARTED if arguments.is_for_a_program(words) else None
    try:
        return (_run_for_a_monitor if arguments.is_for_a_monitor(words) else _run)(words)
    except Error as error:
        output.complain(str(error))
        return own_code or error.exit_code
    except KeyboardInterrupt:
        return _INTERRUPTED
    except MemoryError:
        output.complain("there is not enough memory; check ulimit -v and the job's limits.")
        return own_code or InputError.exit_code
    except OSError as error:
        if isinstance(error, BrokenPipeError):
            return _BROKEN_PIPE
        output.complain(f"{error.filename or 'output'}: {error.strerror}.")
        return own_code or InputError.exit_code


def _run_for_a_monitor(words: Sequence[str]) -> int:
    """Python's exit code for an exception is 1, and ours for bad usage is 2. Both raise alarms."""
    bad_usage = False
    try:
        return _run(words)
    except Error as error:
        trouble, bad_usage = str(error), isinstance(error, arguments.UsageError | NotFoundError)
    except OSError as error:
        trouble = f"{error.filename or 'output'}: {error.strerror}"
    except Exception as error:
        trouble = f"clinfo-plus itself failed with {type(error).__name__}: {error}"
    try:
        from clinfo_plus.cli import monitors

        return monitors.in_trouble(words, trouble, bad_usage=bad_usage)
    except Exception as error:
        output.complain(f"{trouble}; and then: {error}")
        return 3 if "--nagios" in words else 0


def _run(words: Sequence[str]) -> int:
    try:
        if "_ARGCOMPLETE" in os.environ:
            from clinfo_plus.cli import completion

            completion.answer()
        options = arguments.parse(words)
        options.inherited = dict(os.environ)
        if "CLINFO_PLUS_ENV" in os.environ:
            from clinfo_plus.host import shell

            shell.undo()
        module = (options.command or "show").replace("-", "_")
        command = importlib.import_module(f"clinfo_plus.cli.{module}")
        return int(command.run(options))
    finally:
        sys.stdout.flush()


def _nowhere() -> io.TextIOWrapper:
    return open(os.devnull, "w")
