"""The child's working process. It loads one driver, and answers the parent's requests."""

import contextlib
import functools
import importlib
import json
import os
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any

# pyopencl reads this as it is imported. Its caches would need a writable home.
os.environ["PYOPENCL_NO_CACHE"] = "1"

from clinfo_plus.device import contention, faults, loading, queries, verification
from clinfo_plus.device.bench import Program
from clinfo_plus.device.session import Session
from clinfo_plus.host import vendors
from clinfo_plus.profile import cards, catalog
from clinfo_plus.profile.declaration import Probe
from clinfo_plus.profile.protocol import Fault, Notice, Request, Result, Start
from clinfo_plus.worker import health, life
from clinfo_plus.worker.pipes import Pipes


def serve(pipes: Pipes, scratch: Path) -> None:
    worker = _Worker(pipes.receive(), scratch, pipes.exchange)
    request = pipes.exchange(Result())
    while True:
        request = pipes.exchange(worker.answer(request))


class _Worker:
    """Each public method but `answer` is an action that a request can name."""

    def __init__(self, start: Any, scratch: Path, notify: Callable[[Notice], None]) -> None:
        assert isinstance(start, Start)
        self._start, self._notify = start, notify
        if start.journal:
            life.hold(start.journal)
        self._own_libraries = loading.loaded_libraries()
        vendors.show_only([start.library], scratch)
        self._options = loading.separate_caches(start.cache_key)

    def answer(self, request: Request) -> Result:
        while True:
            try:
                result: Result = getattr(self, request.action)(request)
            except faults.GroupRefusedError:
                continue
            except Exception as error:
                result = Result(fault=faults.classify(error))
            # A driver loads its compiler late, and the fingerprint must cover that too.
            loaded = loading.loaded_libraries() - self._own_libraries
            self._own_libraries |= loaded
            return result._replace(libraries=[*result.libraries, *sorted(loaded)])

    def links(self, request: Request) -> Result:
        return Result(libraries=loading.linked_libraries(self._start.library))

    def devices(self, request: Request) -> Result:
        devices = loading.devices(self._start.library)
        return Result(devices=[queries.describe(each, n) for n, each in enumerate(devices)])

    def open(self, request: Request) -> Result:
        """The device is sought by its identity, since drivers can reorder twins."""
        assert request.entry
        devices, wanted = loading.devices(self._start.library), request.entry
        listed = [queries.describe(device, index) for index, device in enumerate(devices)]
        alike = [found.position for found in listed if cards.is_same_device(wanted, found)]
        if not alike:
            return Result(devices=listed, fault=Fault("missing", "its driver does not list it"))
        device = devices[wanted.position if wanted.position in alike else alike[0]]
        self._session = Session(device, self._start.timeout, self._options, self._notify)
        return Result()

    def prepare(self, request: Request) -> Result:
        """Build the programs of the probes that the settings name, while nothing is being timed."""
        self._session.begin(request)
        programs: list[Program] = []
        for probe in (catalog.PROBES[name] for name in request.settings):
            wanted = getattr(_module(probe, "experiment"), "programs", lambda *_: ())
            skipped = probe.timed == "all" and contention.is_interpreted(self._session)
            with contextlib.suppress(faults.ProbeError):
                programs += [] if skipped else wanted(self._session, *_variant(probe))
        if not self._session.bench.on_cpu:  # a GPU's probe ends with its baseline
            programs += health.programs(self._session)
        self._session.bench.build_all(programs)
        return Result()

    def measure(self, request: Request) -> Result:
        session, probe = self._session, catalog.PROBES[request.subject]
        session.begin(request)
        if probe.timed == "all" and contention.is_interpreted(session):
            raise faults.ProbeError(faults.INTERPRETED)
        measure = functools.partial(_module(probe, "experiment").measure, session, *_variant(probe))
        if probe.timed == "none":
            samples, busy = measure(), False
        else:
            samples, busy = contention.watched(session, measure, uses_host=probe.uses_host)
        # As they will be stored, so that replaying them gives the same findings.
        samples = json.loads(json.dumps(samples, allow_nan=False))
        findings = _module(probe, "inference").infer(samples, *_variant(probe))
        failed = session.bench.build_failed
        return Result(findings, session.checks, samples, disturbed=busy, build_failed=failed)

    def idle(self, request: Request) -> Result:
        self._session.begin(request)
        return Result(disturbed=not contention.is_idle(self._session))

    def verify(self, request: Request) -> Result:
        session, probe = self._session, catalog.PROBES[request.subject]
        session.begin(request)
        verify = getattr(_module(probe, "experiment"), "verify", None)
        if not verify:
            return Result()
        checks = verification.of_known(
            session, probe.keys, lambda: verify(session, *_variant(probe))
        )
        return Result(checks=checks, build_failed=session.bench.build_failed)

    def health(self, request: Request) -> Result:
        """A step of `check`, `burn` or `bug-report`."""
        self._session.begin(request)
        result: Result = getattr(self._steps, request.subject)(**request.settings)
        return result

    def audit(self, request: Request) -> Result:
        # Its tables take a tenth of a second to load, which a probe has no use for.
        from clinfo_plus.worker import audit

        self._session.begin(request)
        settings = dict(request.settings)
        result: Result = getattr(audit.Steps(self._session), settings.pop("step"))(**settings)
        return result

    @functools.cached_property
    def _steps(self) -> object:
        return health.Steps(self._session)


def _module(probe: Probe, name: str) -> ModuleType:
    return importlib.import_module(f"clinfo_plus.probes.{probe.folder}.{name}")


def _variant(probe: Probe) -> list[str]:
    return probe.name.split(".")[1:]
