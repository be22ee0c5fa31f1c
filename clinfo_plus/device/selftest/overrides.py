"""Values from the configuration, which stand trial like any other."""

import math

from clinfo_plus.device.probes import shapes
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
            checks = trial.checks(session)
            flaw = first_failure(checks)
            for key, outcome, detail in checks:
                if key in keys and outcome == "inconclusive":
                    # An override may stand where we cannot tell, but not against what we saw.
                    if entry.finding(key).known and entry.value(key) != proposed[key].value:
                        flaw = flaw or f"the probe found {entry.value(key)}"
                    proposed[key] = proposed[key]._replace(reason=f"unconfirmed: {detail}")
        rejected += [Check(key, "failed", flaw) for key in keys if flaw]
    if shapes.KEY in proposed:
        shape = proposed[shapes.KEY].value
        if len(shape) != 2 or math.prod(shape) > entry.value(qualify.KEY):
            rejected.append(Check(shapes.KEY, "failed", "it is no 2-D group within the limit"))
    for check in rejected:
        del proposed[check.name]
    return Outcome(proposed, rejected)
