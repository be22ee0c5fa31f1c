"""Which profile a reader gets."""

import os
from typing import NamedTuple

from clinfo_plus.errors import NoProfileError, StaleProfileError
from clinfo_plus.host import fingerprint, paths
from clinfo_plus.profile.model import Survey
from clinfo_plus.profile.store import Store


class Located(NamedTuple):
    store: Store
    survey: Survey
    stale: str | None

    def current(self) -> Survey:
        if self.stale:
            raise StaleProfileError(
                f"{self.store.path} is stale: {self.stale}. Run `clinfo-plus probe`."
            )
        return self.survey


def locate(argument: str | os.PathLike[str] | None, *, judge_named: bool = False) -> Located:
    """The named profile, else the user's if it is current, else the system's.

    A named profile is taken as it is, unless `judge_named` asks whether it fits this machine.
    """
    if named := paths.named_profile(argument):
        return _open(Store(named), judge=judge_named)
    own = paths.user_profile()
    found = (
        _open(Store(own, in_our_directory=True), judge=True)
        if own and os.path.exists(own)
        else None
    )
    if found and not (found.stale or found.survey.machine.narrowed_by):
        return found
    if os.path.exists(paths.SYSTEM_PROFILE):
        shared = system()
        # A probe that could see no GPU must not hide one that the system's profile has.
        has_gpu = not shared.stale and any(entry.type == "gpu" for entry in shared.survey.devices)
        if not found or found.stale or has_gpu:
            return shared
    if found is None:
        raise NoProfileError("there is no profile yet. Run `clinfo-plus probe` to make one.")
    return found


def system() -> Located:
    return _open(Store(paths.SYSTEM_PROFILE, in_our_directory=True), judge=True)


def _open(store: Store, *, judge: bool) -> Located:
    survey = store.read()
    return Located(store, survey, fingerprint.staleness(survey) if judge else None)
