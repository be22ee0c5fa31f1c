"""Every method that could work is built, checked and timed against the portable one."""

import functools
import math
from collections.abc import Iterator

from clinfo_plus.device import contention, feature_tests
from clinfo_plus.device.bench import round_up
from clinfo_plus.device.selftest.checks import verdict
from clinfo_plus.device.session import Session
from clinfo_plus.probes.primitives import NEWER_LANGUAGES, OPTIONS, key, loops
from clinfo_plus.probes.primitives.inference import Contest, choose, shared_language
from clinfo_plus.probes.primitives.loops import Loop
from clinfo_plus.probes.primitives.table import OLD_LANGUAGE, PORTABLE, PRIMITIVES, Method
from clinfo_plus.profile.model import Check
from clinfo_plus.profile.timings import Rate

# The seconds of a launch, and the turns. A CPU's threads can take a millisecond to wake.
GPU_CONTEST, SPEEDUP = (0.001, 5), (0.004, 11)
# In a CPU's contest, enough that starting a work-item is a small part of its cost.
HOST_ROUNDS = 32


def _lacking(session: Session, primitive: str) -> str | None:
    missing = (name for name in PRIMITIVES[primitive].needs if not session.value(name))
    return next((f"it needs {name}" for name in missing), None)


def candidates(session: Session, primitive: str) -> list[Method]:
    bench = session.bench
    targets = {"any", session.value("language.inline_assembly")}
    targets |= {"cpu"} if contention.runs_on_our_cores(session) else set()
    targets |= {"intel"} if "cl_intel_subgroups" in bench.extensions and not bench.on_cpu else set()
    return [
        method
        for method in PRIMITIVES[primitive].methods
        if method.target in targets and (not method.feature or session.value(method.feature[0]))
    ]


def _languages(session: Session, method: Method) -> list[str]:
    """Those to try, from the oldest. A driver's default may be newer than a program asks for."""
    if method.kind != "built-in":
        return [""]
    if method.feature and (needed := session.value(method.feature[1])):
        return [needed]
    offered = session.entry.reported.get("opencl_c_versions", ())
    return [OLD_LANGUAGE, *(option for option in NEWER_LANGUAGES if option[-3:] in offered)]


def _check(session: Session, primitive: str, method: str, language: str) -> Loop:
    loop = loops.loop(session, primitive, method, language)
    loop.check_briefly()
    return loop


def _flaw(session: Session, primitive: str, method: str, language: str) -> str | None:
    """On harder cases too."""
    return session.attempt(
        f"{primitive} by {method} {language}".strip(),
        lambda: _check(session, primitive, method, language).check_edges(),
    )


def rates(session: Session, contestants: list[Loop], seconds: float, turns: int) -> list[Rate]:
    """Timed in turns, with as many work-items as the first needs and each with its own rounds."""
    stopwatch, (first, *others) = session.stopwatch, contestants
    seconds = stopwatch.long_enough(seconds)
    group = max(loop.group for loop in contestants)
    items, count = stopwatch.workload(first.launch, group, first.rounds, seconds)
    # Contention grows with the launch, so a size that jumps by 2× would move a rate by 30%.
    taken = min(stopwatch.once(first.launch(items, count)) for _ in range(3))
    wave = group * session.bench.limits.compute_units
    items = round_up(math.ceil(items * seconds / max(taken, seconds)), wave)
    rounds = {first: count} | {
        loop: stopwatch.size(
            functools.partial(loop.launch, items), loop.rounds.start, loop.rounds.stop, seconds
        )
        for loop in others
    }
    for loop, count in rounds.items():
        loop.check(items, count)
    timed = stopwatch.compare({loop: loop.launch(items, n) for loop, n in rounds.items()}, turns)
    return [
        Rate(amount=items * n * loop.calls_per_round, timing=timed[loop])
        for loop, n in rounds.items()
    ]


def _speeds(session: Session, contestants: list[Loop]) -> list[float]:
    """In any one unit."""
    if not contention.runs_on_our_cores(session):
        timed = rates(session, contestants, *GPU_CONTEST)
        return [rate["amount"] / rate["timing"]["seconds"] for rate in timed]
    # All get the same work, so that the cost of a launch favours none.
    stopwatch, first, deadline = session.stopwatch, contestants[0], session.deadline(3)
    group = max(loop.group for loop in contestants)
    items = stopwatch.items_for_turn(lambda n: first.launch(n, HOST_ROUNDS), group)
    for loop in contestants:
        loop.check(items, HOST_ROUNDS)
    launches = [loop.launch(items, HOST_ROUNDS) for loop in contestants]
    return stopwatch.relative_speeds(launches, deadline)


def _build_by_method(session: Session) -> None:
    """One program for each method takes a fraction of the time. Built-ins often fail to build."""
    offers = {name: candidates(session, name) for name in PRIMITIVES if not _lacking(session, name)}
    for method in dict.fromkeys(m for each in offers.values() for m in each):
        users = [name for name in offers if method in offers[name] and method.kind != "built-in"]
        if len(users) > 1:
            programs = [loops.program_for(session, name, method.name, "") for name in users]
            build = functools.partial(session.bench.build_as_one, programs)
            session.attempt(f"building all primitives by {method.name}", build)


def _contest(session: Session, primitive: str) -> Contest:
    earlier = {part: session.earlier(key(primitive, part)) for part in ("method", "fallback")}
    contest = Contest(flaws={}, languages={}, speeds={}, earlier=earlier)
    if lack := _lacking(session, primitive):
        contest["flaws"][PORTABLE.name] = lack
        return contest
    right = {}
    for method in candidates(session, primitive):
        test = functools.partial(_check, session, primitive, method.name)
        name, languages = f"{primitive} by {method.name}", _languages(session, method)
        tried = feature_tests.run(session, name, test, None, languages)["flaws"]
        language, flaw = tried.popitem()
        contest["flaws"][method.name] = flaw
        if not flaw:
            right[method.name] = language
    contest["languages"] = {name: right[name] for name in right if right[name] in NEWER_LANGUAGES}
    # On a CPU every atomic is a compare-and-swap loop, whose rate varies by 4× with the scheduler.
    alike = PRIMITIVES[primitive].atomic and contention.runs_on_our_cores(session)
    if len(right) > 1 and not (alike or contention.is_interpreted(session)):
        names = [*reversed(right)]
        contestants = [loops.loop(session, primitive, name, right[name]) for name in names]
        contest["speeds"] = dict(zip(names, _speeds(session, contestants), strict=True))
    return contest


def _choose_all(session: Session) -> dict[str, Contest]:
    _build_by_method(session)
    contests = {primitive: _contest(session, primitive) for primitive in PRIMITIVES}
    # Each winner is tested once more, in the language that all will share.
    while True:
        language, sound = shared_language(contests), True
        for name, contest in contests.items():
            # The fallback keeps to the old language, unless it is the method itself.
            winners = {choose(name, contest, "fallback"): OLD_LANGUAGE}
            winners[choose(name, contest)] = language
            for method, options in winners.items():
                if method and (flaw := _flaw(session, name, method, options)):
                    contest["flaws"][method], sound = flaw, False
        if sound:
            return contests


def _speedup(session: Session, primitive: str) -> list[Rate] | str:
    finding = session.entry.finding(key(primitive))
    if finding.value in (None, PORTABLE.name):
        return [] if finding.value else finding.reason or "it has no method"
    methods = (PORTABLE.name, ""), (finding.value, session.value(OPTIONS) or "")
    return rates(session, [loops.loop(session, primitive, *m) for m in methods], *SPEEDUP)


def measure(session: Session, part: str) -> dict[str, Contest] | dict[str, list[Rate] | str]:
    if part == "method":
        return _choose_all(session)
    return {primitive: _speedup(session, primitive) for primitive in PRIMITIVES}


def _verdict(session: Session, primitive: str, part: str, language: str) -> Check:
    """The profile may name any method that works."""
    name = key(primitive, part)
    if not (method := session.value(name)):
        if _lacking(session, primitive) or _flaw(session, primitive, PORTABLE.name, ""):
            return verdict(name, None, "none")
        return verdict(name, "the profile says none, but the portable one works")
    if not PRIMITIVES[primitive].method(method):
        return verdict(name, f"there is no method {method}")
    flaw = _flaw(session, primitive, method, language)
    return verdict(name, flaw and f"the method {method} does not work: {flaw}", method)


def verify(session: Session, part: str) -> Iterator[Check]:
    for primitive in PRIMITIVES if part == "method" else ():
        yield _verdict(session, primitive, "method", session.value(OPTIONS) or "")
        if session.value(key(primitive, "fallback")):
            yield _verdict(session, primitive, "fallback", OLD_LANGUAGE)
