"""What every writer of a profile does."""

import contextlib
import functools
from collections.abc import Iterator

from clinfo_plus.errors import InputError
from clinfo_plus.host.config import Config
from clinfo_plus.profile import ownership
from clinfo_plus.profile.model import Survey
from clinfo_plus.profile.store import Samples, Store
from clinfo_plus.service.watcher import Watcher


@contextlib.contextmanager
def lock(store: Store, config: Config, watcher: Watcher) -> Iterator[None]:
    @functools.cache
    def announce() -> None:
        watcher.note(f"waiting for another probe of {store.path}")

    def waiting() -> None:
        announce()
        watcher.pulse()

    try:
        ownership.check_writable(store)
        with store.locked(config.timeout, waiting):
            yield
    except OSError as error:
        raise InputError(
            f"cannot use {error.filename or store.path}: {error.strerror}. Make room or correct "
            "the permissions, or name another file with --profile."
        ) from None


def save(
    store: Store, survey: Survey, samples: Samples | None, watcher: Watcher, *, first: bool = True
) -> None:
    """Only the `first` write of a run adds the old profile to the history."""
    for path in store.write(survey, samples, archive=first):
        if first:
            watcher.note(f"{path} is not ours, so it stays, and the profile lacks that companion")
