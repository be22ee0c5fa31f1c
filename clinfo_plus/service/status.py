"""Is the profile there, current and valid?"""

from collections.abc import Sequence
from typing import NamedTuple

from clinfo_plus.errors import Error, StaleProfileError
from clinfo_plus.host import config
from clinfo_plus.host.locate import Located, locate
from clinfo_plus.service import problems

_STATES = {0: "ok", 1: "failed", 2: "error", 3: "missing", 4: "stale"}


class Status(NamedTuple):
    exit_code: int
    problems: Sequence[str]
    found: Located | None = None
    notes: Sequence[str] = ()

    @property
    def state(self) -> str:
        return _STATES[self.exit_code]

    @property
    def summary(self) -> str:
        """A line that stands alone."""
        parts = [*self.problems[:1]]
        if len(self.problems) > 1:
            parts[0] += f" (and {len(self.problems) - 1} more)"
        if self.found and self.exit_code <= 1:
            parts.insert(0, problems.census(self.found.survey.devices))
        return f"{self.state.upper()}: {'; '.join(parts)}"


def status(profile: str | None, configuration: str | None) -> Status:
    try:
        settings = config.load(configuration)
        found = locate(profile, judge_named=True)
    except Error as error:
        return Status(error.exit_code, [str(error)])
    survey = found.survey
    stale = [found.stale] if found.stale else []
    stale += [f"{e.id} has changed since it was probed" for e in survey.devices if e.probe.stale]
    wrong = problems.all_of(survey, settings.expect)
    notes = list(problems.unmatched(survey.devices, settings))
    if not (stale or found.store.flat_matches()):
        notes.append("C programs cannot read this profile until you run `clinfo-plus probe`")
    if stale:
        stale = [f"{reason}; run `clinfo-plus probe`" for reason in stale]
        return Status(StaleProfileError.exit_code, stale + wrong, found, notes)
    return Status(1 if wrong else 0, wrong, found, notes)
