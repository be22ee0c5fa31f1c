"""Probing one device, and turning what its steps gave into its entry."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from clinfo_plus.host.config import Config
from clinfo_plus.profile.model import Driver, Entry, SelftestSummary, now
from clinfo_plus.profile.store import Store
from clinfo_plus.service.child import Child
from clinfo_plus.service.marker import Marker
from clinfo_plus.service.plan import Work
from clinfo_plus.service.run import Run, job_for
from clinfo_plus.service.watcher import Watcher


class Result(NamedTuple):
    entry: Entry
    samples: Mapping[str, Any]
    libraries: Sequence[str]


def examine(
    work: Work, driver: Driver, config: Config, store: Store, watcher: Watcher, spare: Child | None
) -> Result:
    start = work.entry
    stages = ["open", *work.stages, *(["overrides"] if work.overrides else [])]
    run = Run(
        job_for(driver, stages, config),
        config.driver_environment(),
        watcher,
        entry=start,
        marker=Marker(store, start.id, start.probe.fingerprint or "", forgive=work.forced),
        overrides=work.overrides,
        wanted=lambda step: step.stage not in work.finished or step.errand in start.probe.redo,
    ).perform(spare)
    samples = {name: o.samples for name, o in run.outcomes.items() if o.samples is not None}
    return Result(_conclude(run, work), samples, run.libraries())


def _conclude(run: Run, work: Work) -> Entry:
    assert run.entry
    entry = run.entry.with_progress(barred=run.barred)
    checks = [check for outcome in run.outcomes.values() for check in outcome.checks]
    passed = (entry.selftest.checks if entry.selftest else 0) + sum(
        check.outcome == "passed"
        for name, outcome in run.outcomes.items()
        for check in outcome.checks
        if run.steps[name].stage not in work.finished
    )
    entry = entry._replace(depth="full" if "full" in (*work.stages, *work.finished) else "quick")
    if fault := run.ending:
        status = "invalid" if fault.kind == "wrong" else "unusable"
        return entry._replace(
            status=status,
            reason=fault.reason,
            selftest=SelftestSummary(False, passed, now()) if status == "invalid" else None,
        ).with_progress(retry=fault.reason if fault.may_pass else None)

    disturbed = [name for name, outcome in run.outcomes.items() if outcome.disturbed]
    # The other steps build on each other, so those are repeated together.
    faults = [run.outcomes[name].fault for name in disturbed if not run.steps[name].alone]
    rejections = {check.name: check.detail for check in checks if check.failed}
    return entry._replace(
        status="valid", reason=None, selftest=SelftestSummary(True, passed, now())
    ).with_progress(
        retry=next((fault.reason for fault in faults if fault), None),
        redo=[
            *(errand for errand in entry.probe.redo if errand.split("/")[0] not in work.stages),
            *(run.steps[name].errand for name in disturbed if run.steps[name].alone),
        ],
        rejected_overrides={
            key: rejections.get(key) or entry.finding(key).reason or "it could not be tested"
            for key in work.overrides
            if entry.finding(key).source != "override"
        },
    )
