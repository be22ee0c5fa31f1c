"""Where configuration and profiles live."""

import os
from pathlib import Path

from clinfo_plus.errors import InputError

# Constants, because Debian 12's platformdirs knows no system state directory and follows XDG_*.
SYSTEM_CONFIG = Path("/etc/clinfo-plus/config.yaml")
SYSTEM_PROFILE = Path("/var/lib/clinfo-plus/profile.yaml")
SYSTEM_CACHE = Path("/var/cache/clinfo-plus")
INHIBIT = Path("/run/clinfo-plus/inhibit")


def user_config() -> Path | None:
    return _users("config", "config.yaml")


def user_profile() -> Path | None:
    """Under the host's name, because clusters share homes."""
    return _users("state", os.uname().nodename, "profile.yaml")


def _users(kind: str, *names: str) -> Path | None:
    """None for an account with no home, as in a container that runs under any user id."""
    import platformdirs

    try:
        directory: Path = getattr(platformdirs, f"user_{kind}_path")("clinfo-plus")
    except RuntimeError:
        return None
    return directory.joinpath(*names) if directory.is_absolute() else None


def named_profile(argument: str | os.PathLike[str] | None) -> Path | None:
    return _named(argument, "CLINFO_PLUS_PROFILE")


def named_config(argument: str | None) -> Path | None:
    return _named(argument, "CLINFO_PLUS_CONFIG")


def _named(argument: str | os.PathLike[str] | None, variable: str) -> Path | None:
    if argument == "":
        raise InputError("a file's name is empty. Name a file, or leave the option out.")
    name = os.environ.get(variable) if argument is None else Path(argument)
    return Path(os.path.expanduser(name)) if name else None
