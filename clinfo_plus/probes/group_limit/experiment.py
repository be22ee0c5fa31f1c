"""Some devices give wrong data only in large groups, and some drivers refuse groups they allow.

We run the self-test's kernels at the driver's limit, and halve the size until they are right
hundreds of times in a row. This comes first, so that no other experiment uses a bad size.
"""

from clinfo_plus.device import faults, verification
from clinfo_plus.device.bench import power_of_two_below
from clinfo_plus.device.selftest import soak, suite
from clinfo_plus.device.selftest.checks import first_failure, verdict
from clinfo_plus.device.selftest.elements import FLOAT, INT
from clinfo_plus.device.session import Session
from clinfo_plus.probes.group_limit import KEY
from clinfo_plus.probes.group_limit.inference import Samples
from clinfo_plus.profile.model import Check


def measure(session: Session) -> Samples:
    bench = session.bench
    limit, reported = suite.largest_group(bench), suite.largest_group(bench, bench.reported_limit)
    # An override caps the search, because larger groups may do real harm.
    size = min(limit, session.request.settings.get(KEY, limit))
    errors: dict[str, str] = {}
    while True:
        bench.group_cap = size
        result = soak.soak(session, size, soak.THOROUGH if errors else soak.ENOUGH)
        flaw = result.flaw or first_failure(suite.checks(bench, session.entry, INT, FLOAT))
        if not flaw:
            break
        errors[str(size)] = flaw
        # A group of one has no use for a barrier, so a right answer there would prove nothing.
        if size <= 2:
            first = next(iter(errors.values()))
            raise faults.WrongDataError(f"wrong data at every group size, first in {first}")
        size = power_of_two_below(size - 1)
    if refused := size == limit < reported:
        _expect_refusal(session)
    session.checks.append(Check(KEY, "passed"))
    return Samples(
        size=size, clean_launches=result.launches, reported=reported, errors=errors, refused=refused
    )


def _expect_refusal(session: Session) -> None:
    """A driver that was short of memory for a moment gave the same error, but will not again."""
    bench = session.bench
    refused, bench.refused = bench.refused, {}
    bench.group_cap = min(refused.values())
    try:
        soak.soak(session, bench.group_cap, 1)
        suite.checks(bench, session.entry, INT, FLOAT)
    except faults.GroupRefusedError:
        bench.refused = refused
    else:
        raise faults.BusyError("the driver refused a group, and later accepted it")


def verify(session: Session) -> list[Check]:
    finding, limit = session.entry.finding(KEY), suite.largest_group(session.bench)
    if finding.value is None or finding.value > limit:
        return [verification.against(session, KEY, limit, "the driver's limit for our kernels")]
    if finding.replaced and finding.value > finding.replaced["value"]:
        return [verdict(KEY, finding.replaced.get("reason") or "the probe found a lower limit")]
    result = soak.soak(session, finding.value, soak.ENOUGH)
    return [verdict(KEY, result.flaw, f"{result.launches} clean launches")]
