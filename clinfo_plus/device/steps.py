"""The steps of each stage, in order. A new probe is a row here and a row in the table of fields."""

from collections.abc import Sequence
from functools import partial as bind

from clinfo_plus.device import loading, queries
from clinfo_plus.device.contention import timed, watched
from clinfo_plus.device.probes import (
    awkward,
    bank_model,
    banks,
    cache_model,
    caches,
    compute,
    fp64,
    functions,
    fusion,
    latency,
    lockstep,
    padding,
    partial,
    shapes,
    transfers,
)
from clinfo_plus.device.selftest import memory, overrides, qualify, trials
from clinfo_plus.device.selftest.elements import FLOAT, INT
from clinfo_plus.device.selftest.verdict import first_failure
from clinfo_plus.device.session import Experiment, Session, Task
from clinfo_plus.device.tuning import streams, transposes
from clinfo_plus.profile.model import Finding
from clinfo_plus.profile.protocol import OPEN, Outcome, Step


def _links(session: Session) -> Outcome:
    return Outcome(libraries=loading.linked_libraries(session.job.library))


def _list(session: Session) -> Outcome:
    devices = loading.devices(session.job.library)
    entries = [queries.describe(device, position) for position, device in enumerate(devices)]
    return Outcome(devices=entries, libraries=session.driver_libraries())


def _open(session: Session) -> Outcome:
    session.open()
    return Outcome()


def _confirmation(trial: trials.Trial) -> Task:
    """A trial within a probe, where a value that does not stand becomes unknown."""

    def run(session: Session) -> Outcome:
        checks = trial.checks(session)
        if flaw := first_failure(checks):
            return Outcome(dict.fromkeys(trial.keys, Finding.unknown(f"in doubt: {flaw}")))
        return Outcome(checks=checks)

    return Step(f"confirm {trial.name}", f"confirming the {trial.name}", trial.keys), run


def _trial(trial: trials.Trial) -> Task:
    step = Step(f"confirm {trial.name}", f"checking the {trial.name}", trial.keys)
    return step, lambda session: Outcome(checks=trial.checks(session))


def _plain_checks(session: Session) -> Outcome:
    return Outcome(checks=[memory.first_kernel(session.bench), memory.patterns(session.bench)])


def _kernel_checks(session: Session) -> Outcome:
    return Outcome(checks=qualify.suite(session, INT, FLOAT))


def _alone(name: str, title: str, keys: Sequence[str], run: Experiment) -> Task:
    return Step(name, title, keys, alone=True), run


def _timed(name: str, subject: str, keys: Sequence[str], run: Experiment) -> Task:
    return _alone(name, f"timing {subject}", keys, timed(run))


_KERNELS = Step("kernels", "testing transposes, sums and scans", essential=True)
_FIRST_KERNEL = Step("first kernel", "running a first kernel", essential=True), qualify.first_kernel
_MEMORY = Step("memory", "testing memory", essential=True)

STAGES: dict[str, list[Task]] = {
    "list": [
        (Step("links", "reading its libraries", essential=True), _links),
        (Step("list", "loading the driver", essential=True), _list),
    ],
    "open": [(Step(OPEN, "opening the device", essential=True), _open)],
    "first kernel": [_FIRST_KERNEL],
    "quick": [
        _FIRST_KERNEL,
        # Before all else, so that no later experiment uses a group size that gives wrong data.
        (Step("group size", "soaking the largest group", essential=True), qualify.group_size),
        (_MEMORY, qualify.memory_patterns),
        (Step("lockstep", "finding the SIMD width", ["simd.group_size"]), lockstep.width),
        (Step("widths", "asking for each SIMD width", ["simd.group_sizes"]), lockstep.widths),
        _alone("banks", "timing local memory", bank_model.KEYS, watched(banks.run)),
        (Step("fp64", "trying doubles", fp64.KEYS), fp64.run),
        (Step("partial", "trying a partial launch", partial.KEYS), partial.run),
        _timed("awkward", "an awkward size", [awkward.KEY], awkward.run),
        (_KERNELS, qualify.kernels),
        (Step("double kernels", "testing double transposes", fp64.KEYS), qualify.double_kernels),
        *map(_confirmation, (trials.WIDTH, trials.WIDTHS, trials.BANKS)),
    ],
    "full": [
        *(
            _alone(
                name, f"checking {name}", functions.keys(name), watched(bind(functions.run, name))
            )
            for name in functions.FUNCTIONS
        ),
        _alone("fma", "checking fma", [fusion.KEY], fusion.run),
        _alone("watchdog", "asking about a watchdog", [latency.WATCHDOG], latency.watchdog),
        _timed("latency", "a launch", [latency.KEY], latency.run),
        *(
            _timed(f"{name} tile", f"a tile of {name}", padding.keys(name), bind(padding.run, name))
            for name in padding.ELEMENT_BYTES
        ),
        *(
            _timed(f"{name} peak", f"{name} arithmetic", [key], bind(compute.run, name))
            for name, key in compute.KEYS.items()
        ),
        _timed("copy", "a copy", [streams.COPY], streams.copy),
        _timed("read", "a read", [streams.READ], streams.read),
        _timed("shapes", "group shapes", [shapes.KEY], shapes.run),
        _timed("transfers", "transfers", transfers.KEYS, transfers.run),
        _timed("caches", "the caches", cache_model.KEYS, caches.run),
        *(
            _timed(f"{t} transpose", f"{t} transposes", transposes.keys(t), bind(transposes.run, t))
            for t in transposes.TOPICS
        ),
        _timed("reduction", "reductions", streams.REDUCTION, streams.reduction),
    ],
    "overrides": [(Step("overrides", "testing the overrides"), overrides.apply)],
    "selftest": [(_MEMORY, _plain_checks), (_KERNELS, _kernel_checks), *map(_trial, trials.ALL)],
}
