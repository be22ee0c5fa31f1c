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
    found = None
    for path in (paths.user_profile(), paths.SYSTEM_PROFILE):
        if os.path.exists(path):
            found = _open(Store(path), judge=True)
            if not found.stale:
                break
    if found is None:
        raise NoProfileError("there is no profile yet. Run `clinfo-plus probe` to make one.")
    return found


def _open(store: Store, *, judge: bool) -> Located:
    survey = store.read()
    return Located(store, survey, fingerprint.staleness(survey) if judge else None)
