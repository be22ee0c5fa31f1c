"""The mark that `env` leaves in a shell, by which our own commands undo what it set.

Otherwise a line in a shell profile would hide new drivers from `probe`, and narrow `run` for good.
"""

import binascii
import contextlib
import json
import os
from collections.abc import Mapping

from clinfo_plus.host import families, job

MARK = "CLINFO_PLUS_ENV"

Changes = Mapping[str, str | None]  # None unsets a variable


def applied(environment: Mapping[str, str], changes: Changes) -> dict[str, str]:
    return {name: value for name, value in {**environment, **changes}.items() if value is not None}


def mark(before: Mapping[str, str], changes: Changes) -> str:
    """In base64, which no shell or unit file needs to quote."""
    values = {name: [before.get(name), value] for name, value in changes.items()}
    text = json.dumps([os.uname().nodename, job.identity(before), values], separators=(",", ":"))
    return binascii.b2a_base64(text.encode(), newline=False).decode()


def undoing(environment: Mapping[str, str]) -> Changes:
    """A variable that anyone else has set since stays as it is."""
    with contextlib.suppress(KeyError, ValueError, TypeError, AttributeError, RecursionError):
        host, its_job, values = json.loads(binascii.a2b_base64(environment[MARK]))

        def is_ours(name: str, value: str | None) -> bool:
            # A scheduler may have given a job the very cards that we had named.
            elsewhere = host != os.uname().nodename and "GPU-" in (value or "")
            doubtful = name in families.HIDING and its_job != job.identity(environment)
            return environment.get(name) == value and (elsewhere or not doubtful)

        found = {name: was for name, (was, value) in values.items() if is_ours(name, value)}
        if all(isinstance(was, str | None) for was in found.values()):
            return found | {MARK: None}
    return {MARK: None}


def undo() -> None:
    for name, value in undoing(os.environ).items():
        if value is None:
            os.environ.pop(name, None)
        else:
            os.environ[name] = value
