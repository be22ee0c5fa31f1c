"""Each value of the profile on trial: is it too high, too low, invented or wrongly absent?"""

import functools
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from clinfo_plus.device import faults
from clinfo_plus.device.probes import bank_model, banks, fp64, lockstep, partial, width_model
from clinfo_plus.device.selftest import elements, qualify, soak
from clinfo_plus.device.selftest.verdict import first_failure, verdict
from clinfo_plus.device.session import Session
from clinfo_plus.device.tuning import streams, transposes
from clinfo_plus.profile.model import Check, Finding, Findings

CONTRADICTIONS = 3  # in a row, with no agreement between them, to fail a value
MAX_ATTEMPTS = 12


class Trial(NamedTuple):
    name: str
    keys: Sequence[str]
    judge: Callable[[Session], list[Check]]

    def checks(self, session: Session) -> list[Check]:
        """The verdicts. What is recorded as unknown claims nothing, and is not run."""
        if not any(key in session.entry.findings for key in self.keys):
            return []
        unknown = [key for key in self.keys if not session.entry.finding(key).known]
        judged = self.judge(session) if len(unknown) < len(self.keys) else []
        return [
            *(check for check in judged if check.name not in unknown),
            *(Check(key, "inconclusive", "it is recorded as unknown") for key in unknown),
        ]


def _spell(value: Any) -> str:
    return (
        "none" if value is None else str(value).lower() if isinstance(value, bool) else str(value)
    )


def _against(session: Session, key: str, found: Any, why: str | None = None) -> Check:
    claim = session.value(key)
    flaw = f"the profile says {_spell(claim)}, but the device shows {_spell(found)}"
    return verdict(
        key, None if claim == found else flaw + (f" ({why})" if why else ""), _spell(found)
    )


def _remeasure(
    session: Session, keys: Sequence[str], measure: Callable[[], Findings]
) -> list[Check]:
    """Repeat an experiment until it agrees with the profile once, or contradicts it thrice."""
    keys = [key for key in keys if session.entry.finding(key).known]
    contradictions, deadline = 0, session.deadline(25)
    for _ in range(MAX_ATTEMPTS):
        found = measure()
        if all(found[key].known for key in keys):
            checks = [_against(session, key, found[key].value) for key in keys]
            contradictions += 1
            if not first_failure(checks) or contradictions == CONTRADICTIONS:
                return checks
        # Where the profile claims nothing, only a clear sign is worth waiting for.
        elif deadline.passed or not (contradictions or any(map(session.value, keys))):
            break
    reason = "a contradiction did not repeat" if contradictions else found[keys[0]].reason
    return [Check(key, "inconclusive", reason or "") for key in keys]


def _width(session: Session) -> list[Check]:
    key = width_model.KEY
    claim = session.value(key)

    def measure() -> Findings:
        samples = lockstep.measure(session)
        found = width_model.infer(samples)
        if claim == 1 and (denial := next(width_model.against_one(samples), None)):
            found = Finding.measured(found.value or f"more ({denial})", "")
        elif claim and claim < (least := width_model.least(samples)):
            found = Finding.measured(f"at least {least}", "")
        elif found.value == claim and not width_model.is_corroborated(samples):
            found = Finding.unknown("only the kernel that found it could show it")
        return {key: found}

    return _remeasure(session, [key], measure)


def _widths(session: Session) -> list[Check]:
    key, bench = "simd.group_sizes", session.bench

    def measure() -> Findings:
        if not lockstep.can_choose(bench):
            race = lockstep.race(bench, width_model.NEIGHBOURS)
            return {key: lockstep.as_list(width_model.from_race(race))}
        ran = lockstep.runnable(bench, width_model.NEIGHBOURS)
        return {key: Finding.measured(ran, "") if ran else Finding.unknown("no width ran")}

    # Widths that a lowered group limit cannot show are not thereby disproved.
    if max(session.value(key) or [0]) >= bench.group_cap and lockstep.can_choose(bench):
        return [Check(key, "inconclusive", "the group limit is too low to show the widest")]
    return _remeasure(session, [key], measure)


def _banks(session: Session) -> list[Check]:
    def measure() -> Findings:
        """By another kernel than the probe's. That one may contradict a value, but not pass it."""
        found = bank_model.infer(banks.measure(session, "chase_at_stride"))
        if found[bank_model.KEYS[0]].known:
            return found
        again = bank_model.infer(banks.measure(session))
        return again if any(again[key].value != session.value(key) for key in again) else found

    return _remeasure(session, bank_model.KEYS, measure)


def _doubles(session: Session) -> list[Check]:
    supported, extension = fp64.KEYS
    denial = session.entry.finding(supported)
    if denial.value is False and denial.method == qualify.METHOD and not session.value(extension):
        detail = "the probe saw wrong doubles, and one clean run would not clear them"
        return [Check(key, "inconclusive", detail) for key in fp64.KEYS]
    # Either extension may be named, if it works.
    named = session.value(extension)
    found = named if named and not fp64.flaw(session.bench, named) else None
    why, checks = None, []
    if not found:
        finding = fp64.run(session).findings[extension]
        found, why = finding.value, finding.reason
    if found:
        checks = qualify.suite(session, elements.double(found))
        if flaw := first_failure(checks):
            found, why = None, flaw
    return [
        *(checks if session.value(supported) else []),
        _against(session, supported, bool(found), why),
        _against(session, extension, found, why),
    ]


def _partial(session: Session) -> list[Check]:
    works, options = partial.KEYS
    # Any options may be named, if they work.
    named = session.value(options) or ""
    if session.value(works) and partial.worked(partial.attempt(session.bench, named)):
        return [Check(works, "passed", "true"), Check(options, "passed", named or "none")]
    return _remeasure(session, partial.KEYS, lambda: partial.run(session).findings)


def _group_size(session: Session) -> list[Check]:
    claim, limit = session.value(qualify.KEY), qualify.driver_limit(session)
    if claim is None or claim > limit:
        return [_against(session, qualify.KEY, limit, "the driver's limit for our kernels")]
    result = soak.soak(session, claim, soak.ENOUGH)
    return [verdict(qualify.KEY, result.flaw, f"{result.launches} clean launches")]


def _reported(session: Session) -> list[Check]:
    key, limit = "local_memory.bytes", session.bench.claims.local_bytes
    claim = session.value(key)
    return [
        _against(session, key, limit if claim is None or limit is None else min(claim, limit)),
        _against(session, "simd.preferred_multiple", qualify.preferred_multiple(session)),
    ]


def _tuned(
    keys: Sequence[str], run: Callable[[Session, list[Any]], Iterable[Check]], session: Session
) -> list[Check]:
    """A tuned kernel with the profile's settings, which stand under all of `keys` but the first."""
    settings = [session.value(key) for key in keys[1:]]
    if None in settings:
        return [Check(keys[0], "inconclusive", "its settings are not all recorded")]
    group = next(session.value(key) for key in keys if key.endswith(".group_size"))
    if session.bench.group_cap < group <= qualify.driver_limit(session):
        return [Check(keys[0], "inconclusive", "the profile's group limit is too low for it")]
    try:
        return list(run(session, settings))
    except faults.StepError as error:
        return [Check(keys[0], "failed", f"its settings do not work: {error}")]


def _transpose(element: str) -> Trial:
    def run(session: Session, settings: list[Any]) -> Iterable[Check]:
        return transposes.checks(session.bench, element, transposes.Transpose(*settings))

    keys = transposes.keys(element)
    return Trial(f"tuned {element} transpose", keys, functools.partial(_tuned, keys, run))


def _reduction(session: Session, settings: list[Any]) -> Iterable[Check]:
    return streams.checks(session.bench, streams.Stream(*settings))


GROUP_SIZE = Trial("group size", [qualify.KEY], _group_size)
DOUBLES = Trial("doubles", fp64.KEYS, _doubles)
REPORTED = Trial("limits", ["local_memory.bytes", "simd.preferred_multiple"], _reported)
WIDTH = Trial("SIMD width", ["simd.group_size"], _width)
WIDTHS = Trial("SIMD widths", ["simd.group_sizes"], _widths)
BANKS = Trial("banks", bank_model.KEYS, _banks)
PARTIAL = Trial("partial launch", partial.KEYS, _partial)
TUNED = (
    *map(_transpose, transposes.TOPICS),
    Trial("tuned sum", streams.REDUCTION, functools.partial(_tuned, streams.REDUCTION, _reduction)),
)
ALL = (GROUP_SIZE, REPORTED, WIDTH, WIDTHS, BANKS, DOUBLES, PARTIAL, *TUNED)
