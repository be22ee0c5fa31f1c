"""Which profile a writer gets."""

from argparse import Namespace
from pathlib import Path

from clinfo_plus.cli import output
from clinfo_plus.errors import InputError
from clinfo_plus.host import account, config, paths
from clinfo_plus.host.locate import locate
from clinfo_plus.profile.model import Survey
from clinfo_plus.profile.store import Store


def store_for(options: Namespace) -> Store:
    """The named profile, else the user's. For root, the command starts again on the system's."""
    named = _named(options)
    if not (path := named or paths.user_profile()):
        raise InputError("this account has no home for a profile. Set HOME, or use --profile.")
    return Store(path, in_our_directory=not named or named == paths.SYSTEM_PROFILE)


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


def refresh_exports(store: Store, survey: Survey, settings: config.Config) -> None:
    """A verdict reaches the daemon's exports at once, and not at its next look."""
    from clinfo_plus.formats import exports

    places = {name: store.path.parent / place for name, place in settings.exports.items()}
    kept = {n: p.name for n, p in places.items() if p.parent == store.path.parent and p.exists()}
    for problem in exports.keep(kept, store, survey, stale=False):
        output.complain(problem)
