"""Every method that could work is built, checked and timed against the portable one."""

import functools
import math
from collections.abc import Iterator

from clinfo_plus.device import contention
from clinfo_plus.device.bench import Program, round_up
from clinfo_plus.device.selftest.checks import verdict
from clinfo_plus.device.session import Session
from clinfo_plus.probes.primitives import METHODS, OPTIONS, PORTABLE, buffers, key, loops
from clinfo_plus.probes.primitives.inference import Choices, Contest, choose
from clinfo_plus.probes.primitives.loops import Loop
from clinfo_plus.profile.model import Check
from clinfo_plus.profile.timings import Rate

# For each primitive's standard method, the keys that say whether its built-ins work, and how.
_BUILT_INS = {
    ("atomic_add_float", "standard"): ("atomics.c11", "atomics.c11_options"),
    ("atomic_add_double", "standard"): ("atomics.c11", "atomics.c11_options"),
    ("group_sum", "standard"): ("language.group_collectives", "language.group_collectives_options"),
    ("group_sum", "sub_groups"): ("sub_groups.supported", "sub_groups.options"),
}
_NEEDS = {
    "atomic_add_float": ["atomics.int32"],
    "atomic_add_double": ["atomics.int64", "fp64.supported"],
}


def _lacking(session: Session, primitive: str) -> str | None:
    missing = (name for name in _NEEDS.get(primitive, ()) if not session.value(name))
    return next((f"it needs {name}" for name in missing), None)


def _candidates(session: Session, primitive: str) -> Iterator[tuple[str, str]]:
    """The methods that are worth a build, each with the -cl-std that it needs.

    Whether the chip has a method's instruction is for clinfo_plus.cl to say.
    """
    for method in METHODS[primitive]:
        if keys := _BUILT_INS.get((primitive, method)):
            if session.value(keys[0]):
                yield method, session.value(keys[1]) or ""
        elif method.startswith(("ptx", "amdgcn")):
            if method.startswith(session.value("language.inline_assembly") or "none"):
                yield method, ""
        elif method != "intel" or (
            "cl_intel_subgroups" in session.bench.extensions and not session.bench.on_cpu
        ):
            yield method, ""


def _test(
    session: Session, primitive: str, method: str, language: str, *, edges: bool
) -> str | None:
    def run() -> None:
        loop = loops.loop(session.bench, primitive, method, language)
        loop.check(2 * loop.group, 3)
        if edges:
            loop.check_edges()
        if isinstance(loop, loops.AtomicAdd):
            for cells in buffers.of_each_kind(session, loop.dtype):
                loop.check_on(cells)

    return session.attempt(f"{primitive} by {method}", run)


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


def _contest(session: Session, primitive: str) -> tuple[Contest, dict[str, str]]:
    contest = Contest(flaws={}, speeds={}, earlier=session.value(key(primitive)))
    if lack := _lacking(session, primitive):
        contest["flaws"][PORTABLE] = lack
        return contest, {}
    languages, flaws = dict(_candidates(session, primitive)), contest["flaws"]
    for method, language in languages.items():
        flaws[method] = _test(session, primitive, method, language, edges=False)
    right = [method for method in reversed(flaws) if not flaws[method]]
    # On a CPU every atomic is a compare-and-swap loop, whose rate varies by 4× with the scheduler.
    alike = primitive.startswith("atomic") and contention.runs_on_our_cores(session)
    if len(right) > 1 and not (alike or contention.is_interpreted(session)):
        contestants = [loops.loop(session.bench, primitive, m, languages[m]) for m in right]
        for method, rate in zip(right, rates(session, contestants, 0.001, 7), strict=True):
            contest["speeds"][method] = rate["amount"] / rate["timing"]["seconds"]
    return contest, languages


def _choose_all(session: Session) -> Choices:
    found = {primitive: _contest(session, primitive) for primitive in METHODS}
    contests = {primitive: contest for primitive, (contest, _) in found.items()}
    # Each winner is tested once more, on harder cases and in the language that all will share.
    while True:
        chosen = {name: method for name in METHODS if (method := choose(name, contests[name]))}
        options = {name: found[name][1][method] for name, method in chosen.items()}
        language = max(options.values(), default="")
        for name, method in chosen.items():
            contests[name]["flaws"][method] = _test(session, name, method, language, edges=True)
        if not any(contests[name]["flaws"][method] for name, method in chosen.items()):
            return Choices(contests=contests, options=options)


def _speedup(session: Session, primitive: str) -> list[Rate] | str:
    finding = session.entry.finding(key(primitive))
    if finding.value in (None, PORTABLE):
        return [] if finding.value else finding.reason or "it has no method"
    methods = (PORTABLE, ""), (finding.value, session.value(OPTIONS) or "")
    return rates(session, [loops.loop(session.bench, primitive, *m) for m in methods], 0.004, 11)


def programs(session: Session, part: str) -> list[Program]:
    return [loops.program(name, PORTABLE, "") for name in METHODS if part == "method"]


def measure(session: Session, part: str) -> Choices | dict[str, list[Rate] | str]:
    if part == "method":
        return _choose_all(session)
    return {primitive: _speedup(session, primitive) for primitive in METHODS}


def verify(session: Session, part: str) -> Iterator[Check]:
    """The profile may name any method that works."""
    language = session.value(OPTIONS) or ""
    for primitive in METHODS if part == "method" else ():
        name, method = key(primitive), session.value(key(primitive))
        if method in METHODS[primitive]:
            flaw = _test(session, primitive, method, language, edges=True)
            yield verdict(name, flaw and f"the method {method} does not work: {flaw}", method)
        elif method:
            yield verdict(name, f"there is no method {method}")
        elif _lacking(session, primitive) or _test(session, primitive, PORTABLE, "", edges=True):
            yield verdict(name, None, "none")
        else:
            yield verdict(name, "the profile says none, but the portable one works")
