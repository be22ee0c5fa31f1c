"""Keeping a profile current. Each look is a probe, which costs little when nothing has changed."""

import gc
import math
import os
import time
from collections.abc import Callable, Iterable, Iterator, Mapping

from clinfo_plus.errors import Error
from clinfo_plus.host import config, discovery, dpkg, fingerprint, hardware, libraries, paths
from clinfo_plus.profile import catalog
from clinfo_plus.profile.model import Survey
from clinfo_plus.profile.store import Store
from clinfo_plus.service import problems, records
from clinfo_plus.service.probe import Report, probe
from clinfo_plus.service.signals import Signals, announce_ready
from clinfo_plus.service.update import Scope
from clinfo_plus.service.watcher import Watcher

POLL_SECONDS = 0.5
# A package manager's window can hold dpkg's lock all day.
DPKG_PATIENCE = 1800
LONGEST_BACKOFF = 6 * 3600

# Brings the configured exports up to date, given whether the profile is stale. It gives its errors.
Exporter = Callable[[Mapping[str, str], Store, Survey, bool], Iterable[str]]


class _InterruptedError(Exception):
    """The probe must give way."""


class Daemon(Watcher):
    def __init__(
        self,
        store: Store,
        configuration: str | None,
        signals: Signals,
        log: Callable[[str], None],
        export: Exporter,
    ) -> None:
        self._store, self._configuration = store, configuration
        self._signals, self._log, self._export = signals, log, export
        self._config = config.load(configuration)
        self._config_error: str | None = None
        self._export_errors: list[str] = []
        self._survey = Survey()
        self._subject: str | None = None
        # Notes of the last probe and of this one. One that repeats is not logged again.
        self._said: set[str] = set()
        self._saying: set[str] = set()
        self._failures = 0
        self._retry_at = self._exported_at = 0.0
        self._outlook_at_failure: object = None
        self._checked_at, self._health_news = -math.inf, set[str]()

    def serve(self) -> None:
        announce_ready()
        self._log(f"keeping {self._store.path} current")
        while not self._signals.stop:
            try:
                self._look()
            except _InterruptedError:
                continue
            # Or garbage would pile up over hundreds of looks, and look like a leak.
            gc.collect()
            if not (self._signals.reload or self._signals.stop):
                self._signals.sleep(min(self._config.check_interval, self._until_health_check()))
        self._log("stopped")

    def _look(self) -> None:
        # The probe may be long in coming, or fail. Meanwhile a monitor must hear of a stale
        # profile.
        self._refresh_exports()
        self._wait_while(dpkg.is_running, "waiting for dpkg to finish", DPKG_PATIENCE)
        self._wait_while(_inhibited, f"pausing while {paths.INHIBIT} exists", math.inf)
        asked, self._signals.reload = self._signals.reload, False
        self._read_configuration(asked=asked)
        # A change ends a back-off: it may be the fix, or another device altogether.
        resting = time.monotonic() < self._retry_at and self._outlook() == self._outlook_at_failure
        if asked or not resting:
            self._subject, self._said, self._saying = None, self._saying, set()
            self._back_off_if(self._probe())
        if not self._until_health_check():
            self._check_health()

    def _until_health_check(self) -> float:
        interval = self._config.health_interval
        return max(self._checked_at + interval - time.monotonic(), 0) if interval else math.inf

    def _check_health(self) -> None:
        """Only a change is logged."""
        from clinfo_plus.service.health.check import check

        self._subject = "devices"
        try:
            report = check(self._store, None, self._config, self)
            news = {f"{v.entry.id} is {v.state}": v.failed_checks for v in report.verdicts}
        except Error as error:
            news = {"no health check was made": [str(error)]}
        self._checked_at = time.monotonic()
        for headline in [headline for headline in news if headline not in self._health_news]:
            self._log(": ".join([headline, *news[headline][:1]]))
        self._health_news = set(news)
        self._refresh_exports()

    def _wait_while(self, condition: Callable[[], bool], why: str, patience: float) -> None:
        deadline = time.monotonic() + patience
        if condition():
            self._log(why)
        while condition() and time.monotonic() < deadline:
            if self._signals.stop:
                raise _InterruptedError
            self._signals.sleep(POLL_SECONDS)
            if time.monotonic() > self._exported_at + self._config.check_interval:
                self._refresh_exports()

    def _read_configuration(self, *, asked: bool) -> None:
        try:
            settings = config.load(self._configuration)
        except Error as error:
            if asked or str(error) != self._config_error:
                self._log(f"keeping the last good configuration: {error}")
            self._config_error = str(error)
        else:
            if asked or self._config_error or settings != self._config:
                self._log("reloaded the configuration")
            self._config, self._config_error = settings, None

    def _probe(self) -> list[str]:
        """What is left to try again."""
        try:
            report = probe(self._store, self._config, Scope(self._config.depth), self)
        except Error as error:
            return [str(error)]
        self._survey = report.survey
        if report.written:
            self._tell(report)
        self._refresh_exports()
        return [*report.setbacks, *_unfinished(report.survey, self._config.depth)]

    def _refresh_exports(self) -> None:
        self._exported_at = time.monotonic()
        if not self._config.exports:
            return
        try:
            survey = self._store.read()
        except Error:
            return
        stale = bool(fingerprint.staleness(survey))
        errors = list(self._export(self._config.exports, self._store, survey, stale))
        for message in errors if errors != self._export_errors else ():
            self._log(message)
        self._export_errors = errors

    def _tell(self, report: Report) -> None:
        survey = report.survey
        self._log(f"wrote {self._store.path}: {problems.census(survey.devices)}")
        for problem in problems.all_of(survey, self._config.expect):
            self._log(problem)

    def _back_off_if(self, unfinished: list[str]) -> None:
        self._failures = self._failures + 1 if unfinished else 0
        self._retry_at = 0
        if unfinished:
            delay = min(self._config.check_interval * 2 ** min(self._failures, 30), LONGEST_BACKOFF)
            self._retry_at, self._outlook_at_failure = time.monotonic() + delay, self._outlook()
            self._log(f"trying again in {delay:g} s: {unfinished[0]}")

    def _outlook(self) -> object:
        """All that could give a probe something new to do."""
        here = fingerprint.machine(discovery.registries(self._config.driver_environment()))
        stamps = [libraries.stamps(driver.files) for driver in self._survey.drivers]
        return self._config, here, hardware.nodes(), stamps

    def step(self, subject: str, title: str, progress: float) -> None:
        if subject != self._subject:
            self._log(f"probing {subject}")
        self._subject = subject

    def note(self, text: str) -> None:
        if text not in self._said:
            self._log(text)
        self._saying.add(text)

    def pulse(self) -> None:
        if self._signals.stop or _inhibited():
            raise _InterruptedError


def _unfinished(survey: Survey, depth: str) -> Iterator[str]:
    """What the next probe of that depth would try again."""
    yield from (f"{d.library} failed {d.reason}" for d in survey.drivers if d.retry)
    for entry in survey.devices:
        for name, each in catalog.PROBES.items():
            if records.will_retry(each, entry, depth):
                reason = entry.probe.records[name].reason or f"it was busy while {each.title}"
                yield f"{entry.id}: {reason}"


def _inhibited() -> bool:
    return os.path.lexists(paths.INHIBIT)
