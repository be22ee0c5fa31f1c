"""Taking a job through its steps, with a new child whenever one is lost."""

import contextlib
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from clinfo_plus.host import fingerprint
from clinfo_plus.host.config import Config
from clinfo_plus.profile.fields import VALUES
from clinfo_plus.profile.model import EMPTY, Driver, Entry, Finding, Findings
from clinfo_plus.profile.protocol import END, OPEN, Fault, Job, Outcome, Step, Turn
from clinfo_plus.service import marker as markers
from clinfo_plus.service.child import Child, ChildLostError
from clinfo_plus.service.watcher import Watcher

_STARTING = Step("start", "starting", essential=True)


def job_for(driver: Driver, stages: Sequence[str], config: Config) -> Job:
    key = fingerprint.cache_key(driver.library, config.driver_environment())
    return Job(driver.path or "", stages, config.timeout, key)


class Run:
    """After `perform`, `outcomes` holds every step's result and `entry` all that was found."""

    def __init__(
        self,
        job: Job,
        environment: Mapping[str, str],
        watcher: Watcher,
        *,
        entry: Entry | None = None,
        marker: markers.Marker | None = None,
        overrides: Mapping[str, Any] = EMPTY,
        wanted: Callable[[Step], bool] = lambda step: True,
    ) -> None:
        self._job, self._environment, self._watcher = job, environment, watcher
        self._marker, self._wanted = marker, wanted
        self._overrides = dict(overrides)
        self.entry = entry
        self.barred = dict(entry.probe.barred) if entry else {}
        self.barred.update(dict.fromkeys(marker.barred if marker else (), markers.REASON))
        self.outcomes: dict[str, Outcome] = {}
        self.steps: dict[str, Step] = {}
        self.ending: Fault | None = None  # the fault in an essential step

    def perform(self, spare: Child | None = None) -> "Run":
        """`spare` is a child that was started early, and is now ours to close."""
        try:
            while not self._converse(spare or Child(self._environment)):
                spare = None
        finally:
            if self._marker:
                self._marker.finished()
        return self

    def _converse(self, child: Child) -> bool:
        """Use one child for as long as it is sound. Whether the job is over."""
        running = _STARTING
        with contextlib.closing(child):
            child.begin(self._job, self._watcher.pulse)
            try:
                while (step := _expect(child, Step)).name != END:
                    go = self._allow(step)
                    if self.ending:
                        break
                    child.send(Turn(go, self.entry, self._overrides))
                    if go:
                        running = step
                        outcome = _expect(child, Outcome)
                        self._record(step, outcome)
                        # After a failed call, a context may fail all that follow.
                        if self.ending or (outcome.fault and outcome.fault.kind != "unable"):
                            return bool(self.ending)
            except ChildLostError as lost:
                if lost.fault.kind == "fatal" and running is not _STARTING:
                    self.barred[running.name] = lost.fault.reason
                # A child that cannot start is no fault of the driver, and may start next time.
                fault = lost.fault._replace(kind="passing") if running is _STARTING else lost.fault
                self._record(running, Outcome(fault=fault))
                return bool(self.ending)
        return True

    def _allow(self, step: Step) -> bool:
        if step.name != OPEN and (step.name in self.outcomes or not self._wanted(step)):
            return False
        if step.name in self.barred:
            self._record(step, Outcome(fault=Fault("fatal", self.barred[step.name])))
            return False
        if self._marker:
            self._marker.running(step.name)
        subject = self.entry.id if self.entry else self._job.library
        self._watcher.step(subject, step.title, step.progress)
        return True

    def _record(self, step: Step, outcome: Outcome) -> None:
        findings = _well_typed(outcome.findings)
        if fault := outcome.fault:
            if fault.kind != "wrong":
                fault = fault._replace(reason=f"while {step.title}: {fault.reason}")
            outcome = outcome._replace(fault=fault)
            findings = dict.fromkeys(step.keys, Finding.unknown(fault.reason))
            if step.essential:
                self.ending = fault
            if fault.kind == "fatal":
                # Testing an override of these values would run the same kernels again.
                self._overrides = {k: v for k, v in self._overrides.items() if k not in step.keys}
        self.steps[step.name], self.outcomes[step.name] = step, outcome
        if self.entry and "selftest" not in self._job.stages:
            self.entry = self.entry.with_findings(findings)

    def libraries(self) -> list[str]:
        return [name for outcome in self.outcomes.values() for name in outcome.libraries]


def _expect(child: Child, kind: type) -> Any:
    if not isinstance(message := child.receive(), kind):
        raise ChildLostError(Fault("fatal", "the driver garbled our messages"))
    return message


def _well_typed(findings: Findings) -> Findings:
    """A driver's nonsense, such as a multiple of 0, must not make the profile unreadable."""
    return {
        key: finding
        if finding.value is None or VALUES[key].kind.accepts(finding.value)
        else Finding.unknown(f"the device gave {finding.value!r}, which cannot be")
        for key, finding in findings.items()
    }
