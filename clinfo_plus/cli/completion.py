"""What may come next on a command line. The shells' scripts in data/ ask through this."""

import contextlib
import itertools
from collections.abc import Sequence

from clinfo_plus.cli.arguments import COMMANDS, SHARED
from clinfo_plus.errors import Error
from clinfo_plus.host.locate import locate
from clinfo_plus.profile import catalog

FILES = "<files>"  # tells the shell to offer file names


def candidates(typed: Sequence[str]) -> list[str]:
    """`typed` is the words after the program's name and before the cursor's."""
    # bash parts --device=gpu into three words.
    words = [part for word in typed for part in word.split("=", 1) if part]
    command = next((word for word in words if word in COMMANDS), None)
    options = [*(COMMANDS[command].options if command else ()), *SHARED]
    flags = {flag: given for names, given in options for flag in names if flag.startswith("-")}
    valued = {flag for flag, settings in flags.items() if "metavar" in settings}
    if words and words[-1] in valued:
        return _values(flags[words[-1]]["metavar"], words)
    if not command:
        return [*COMMANDS, *flags, "--help", "--version"]
    pairs = itertools.pairwise(words[words.index(command) :])
    given = [word for before, word in pairs if before not in valued and word not in flags]
    for names, settings in options:
        if names[0] not in flags and (not given or "nargs" in settings):
            return [*(settings.get("choices") or _values(settings["metavar"], words)), *flags]
    return [*flags, "--help"]


def _values(metavar: str, words: Sequence[str]) -> list[str]:
    if metavar == "D":
        named = dict(itertools.pairwise(words)).get("--profile")
        with contextlib.suppress(Error):
            devices = locate(named).survey.devices
            return list(dict.fromkeys(name for e in devices for name in (e.id, e.type)))
    return {"KEY": [*catalog.KEYS], "NAME": [*catalog.PROBES], "FILE": [FILES], "DIR": [FILES]}.get(
        metavar, []
    )
