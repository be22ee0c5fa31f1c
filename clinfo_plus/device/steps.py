"""The steps of each stage, in order. A new probe is a row here and a row in the table of fields."""

from clinfo_plus.device import loading, queries
from clinfo_plus.device.probes import (
    awkward,
    bank_model,
    banks,
    divergence,
    fp64,
    lockstep,
    partial,
)
from clinfo_plus.device.selftest import memory, overrides, qualify, trials
from clinfo_plus.device.selftest.elements import FLOAT, INT
from clinfo_plus.device.selftest.verdict import first_failure
from clinfo_plus.device.session import Session, Task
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


_KERNELS = Step("kernels", "testing transposes, sums and scans", essential=True)
_MEMORY = Step("memory", "testing memory", essential=True)

STAGES: dict[str, list[Task]] = {
    "list": [
        (Step("links", "reading its libraries", essential=True), _links),
        (Step("list", "loading the driver", essential=True), _list),
    ],
    "open": [(Step(OPEN, "opening the device", essential=True), _open)],
    "quick": [
        (Step("first kernel", "running a first kernel", essential=True), qualify.first_kernel),
        # Before all else, so that no later experiment uses a group size that gives wrong data.
        (Step("group size", "soaking the largest group", essential=True), qualify.group_size),
        (_MEMORY, qualify.memory_patterns),
        (Step("lockstep", "finding the SIMD width", ["simd.group_size"]), lockstep.width),
        (Step("divergence", "timing divergence"), divergence.run),
        (Step("widths", "asking for each SIMD width", ["simd.group_sizes"]), lockstep.widths),
        (Step("banks", "timing local memory", bank_model.KEYS), banks.run),
        (Step("fp64", "trying doubles", fp64.KEYS), fp64.run),
        (Step("partial", "trying a partial launch", partial.KEYS), partial.run),
        (Step("awkward", "timing an awkward size", [awkward.KEY]), awkward.run),
        (_KERNELS, qualify.kernels),
        (Step("double kernels", "testing double transposes", fp64.KEYS), qualify.double_kernels),
        *map(_confirmation, (trials.WIDTH, trials.WIDTHS, trials.BANKS)),
    ],
    "full": [],
    "overrides": [(Step("overrides", "testing the overrides"), overrides.apply)],
    "selftest": [(_MEMORY, _plain_checks), (_KERNELS, _kernel_checks), *map(_trial, trials.ALL)],
}
