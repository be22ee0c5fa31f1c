"""Which profile a writer gets."""

from argparse import Namespace
from pathlib import Path

from clinfo_plus.errors import InputError
from clinfo_plus.host import account, config, paths
from clinfo_plus.host.locate import locate, store_at
from clinfo_plus.profile.store import Store


def store_for(options: Namespace) -> Store:
    """The named profile, else the user's. For root, the command starts again on the system's."""
    named = _named(options)
    if not (path := named or paths.user_profile()):
        raise InputError("this account has no home for a profile. Set HOME, or use --profile.")
    return store_at(path)


def existing_store(options: Namespace) -> Store:
    """The profile that a reader gets, which this account may not be allowed to write."""
    return store_for(options) if _named(options) else locate(None).store


def _named(options: Namespace) -> Path | None:
    named = paths.named_profile(options.profile)
    if not named and account.is_due():
        arguments = list(options.arguments)
        if settings := paths.named_config(options.config):
            config.load(options.config)
            arguments += ["--config", str(settings.absolute())]
        account.become(arguments)
    return named
