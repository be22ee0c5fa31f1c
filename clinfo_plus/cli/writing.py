"""Which profile a writer gets."""

from argparse import Namespace

from clinfo_plus.errors import InputError
from clinfo_plus.host import account, config, paths
from clinfo_plus.profile.store import Store


def store_for(options: Namespace) -> Store:
    """The named profile, else the user's. For root, the command starts again on the system's."""
    named = paths.named_profile(options.profile)
    if not named and account.is_due():
        arguments = list(options.arguments)
        if settings := paths.named_config(options.config):
            config.load(options.config)
            arguments += ["--config", str(settings.absolute())]
        account.become(arguments)
    if not (path := named or paths.user_profile()):
        raise InputError("this account has no home for a profile. Set HOME, or use --profile.")
    return Store(path, in_our_directory=not named or named == paths.SYSTEM_PROFILE)
