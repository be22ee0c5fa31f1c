"""The self-test as a probe uses it: to find what the device can be trusted with."""

from collections.abc import Callable, Sequence

from clinfo_plus.device.bench import power_of_two_below
from clinfo_plus.device.faults import GroupRefusedError, TransientError, WrongDataError
from clinfo_plus.device.probes import fp64
from clinfo_plus.device.selftest import elements, memory, soak, sums, transposes
from clinfo_plus.device.selftest.elements import FLOAT, INT, Element
from clinfo_plus.device.selftest.verdict import first_failure
from clinfo_plus.device.session import Session
from clinfo_plus.profile.model import Check, Finding
from clinfo_plus.profile.protocol import Outcome

KEY = "launch.max_group_size"
METHOD = "self-test"
BLAME = "The hardware or its driver is at fault."


def suite(session: Session, *types: Element) -> list[Check]:
    return [
        check
        for element in types
        for family in (transposes, sums)
        for check in family.checks(session.bench, session.entry, element)
    ]


def driver_limit(session: Session) -> int:
    return min(sums.largest_group(session.bench, element) for element in (INT, FLOAT))


def reported_limit(session: Session) -> int:
    bench = session.bench
    return min(sums.largest_group(bench, element, bench.reported_limit) for element in (INT, FLOAT))


def first_kernel(session: Session) -> Outcome:
    check = _essential(memory.first_kernel(session.bench))
    claims = {
        "simd.preferred_multiple": preferred_multiple(session),
        "local_memory.bytes": session.bench.claims.local_bytes,
    }
    unsaid = Finding.unknown("the driver does not say")
    findings = {key: unsaid if n is None else Finding.reported(n) for key, n in claims.items()}
    # By now the driver has loaded its compiler too.
    return Outcome(findings, [check], libraries=session.driver_libraries())


def preferred_multiple(session: Session) -> int | None:
    return session.bench.preferred_multiple(session.bench.kernel("basic.cl", "spin_each"))


def memory_patterns(session: Session) -> Outcome:
    return Outcome(checks=[_essential(memory.patterns(session.bench))])


def _essential(check: Check) -> Check:
    if check.failed:
        raise WrongDataError(f"{check.name}: {check.detail}. {BLAME}")
    return check


def group_size(session: Session) -> Outcome:
    """The largest clean group. An override caps the search: larger groups may do real harm."""
    limit = driver_limit(session)
    return _search(session, min(limit, session.turn.overrides.get(KEY, limit)), {}, list)


def kernels(session: Session) -> Outcome:
    """Transposes, reductions and scans. A failure counts against the group size first."""
    checks = suite(session, INT, FLOAT)
    if not (flaw := first_failure(checks)):
        return Outcome(checks=checks)
    size = session.value(KEY)
    errors = {**session.entry.finding(KEY).details.get("errors", {}), str(size): flaw}
    return _search(session, _below(size, errors), errors, lambda: suite(session, INT, FLOAT))


def _search(
    session: Session, size: int, errors: dict[str, str], also: Callable[[], Sequence[Check]]
) -> Outcome:
    while True:
        session.bench.group_cap = size
        checks = also()
        flaw = first_failure(checks)
        if not flaw:
            result = soak.soak(session, size, soak.THOROUGH if errors else soak.ENOUGH)
            if not (flaw := result.flaw):
                break
        errors[str(size)] = flaw
        size = _below(size, errors)
    reason = f"groups of {min(map(int, errors))} gave wrong data" if errors else None
    if not errors and size == driver_limit(session) < reported_limit(session):
        _expect_refusal(session, min(session.bench.refused.values()))
        errors[str(2 * size)] = reason = "the driver refuses to launch a larger group"
    finding = Finding.measured(
        size,
        METHOD,
        reason,
        reported=reported_limit(session),
        clean_launches=result.launches,
        fault_rate_below=result.rate_ruled_out,
    )
    check = Check(KEY, "passed", f"{result.launches} clean launches")
    return Outcome({KEY: finding.noting(errors=errors or None)}, [*checks, check])


def _expect_refusal(session: Session, size: int) -> None:
    """A driver that is short of memory gives the same error, but not while smaller groups run."""
    refused, session.bench.refused = session.bench.refused, {}
    try:
        soak.soak(session, size, 1)
    except GroupRefusedError:
        session.bench.refused = refused
    else:
        raise TransientError(f"the driver refused a group of {size}, and later accepted it")


def _below(size: int, errors: dict[str, str]) -> int:
    # A group of one has no use for a barrier, so passing there would prove nothing.
    if size <= 2:
        first = next(iter(errors.values()))
        raise WrongDataError(f"wrong data at every group size, first in {first}. {BLAME}")
    return power_of_two_below(size - 1)


def double_kernels(session: Session) -> Outcome:
    if not session.value("fp64.supported"):
        return Outcome()
    checks = suite(session, elements.double(session.value("fp64.extension")))
    if flaw := first_failure(checks):
        return Outcome(fp64.denied(Finding.measured(None, METHOD, flaw, reported=True)))
    return Outcome(checks=checks)
