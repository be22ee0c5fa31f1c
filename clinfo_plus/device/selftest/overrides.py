"""Values from the configuration, which stand trial like any other."""

from clinfo_plus.device.selftest import qualify, trials
from clinfo_plus.device.selftest.verdict import first_failure
from clinfo_plus.device.session import Session
from clinfo_plus.profile.model import Check, Finding
from clinfo_plus.profile.protocol import Outcome


def apply(session: Session) -> Outcome:
    """The overrides that pass as findings, and a failed check under the key of each other."""
    turn, entry = session.turn, session.entry
    proposed = {
        key: Finding(value, "override", details=entry.finding(key).details).noting(
            measured=entry.value(key) if entry.finding(key).source != "override" else None
        )
        for key, value in turn.overrides.items()
    }
    rejected: list[Check] = []
    for trial in trials.ALL:
        if not (keys := [key for key in trial.keys if key in proposed]):
            continue
        if trial is trials.GROUP_SIZE:
            # The search for the group size began at the override, and was its trial.
            found = entry.finding(qualify.KEY)
            why = found.reason or f"the driver's limit is {found.value}"
            flaw = why if proposed[qualify.KEY].value > found.value else None
        else:
            session.begin(turn._replace(entry=entry.with_findings({k: proposed[k] for k in keys})))
            flaw = first_failure(trial.checks(session))
        rejected += [Check(key, "failed", flaw) for key in keys if flaw]
    for check in rejected:
        del proposed[check.name]
    return Outcome(proposed, rejected)
