"""What each listed device needs: nothing, a first probe, or the rest of one."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from clinfo_plus.host import fingerprint
from clinfo_plus.host.config import Config
from clinfo_plus.profile import query
from clinfo_plus.profile.model import EMPTY, Entry, Machine, Survey
from clinfo_plus.service.listing import Listing, bare


class Request(NamedTuple):
    depth: str = "full"
    force: bool = False
    device: str | None = None


class Work(NamedTuple):
    """With no stages, `entry` is final. Otherwise it is where the probe starts from."""

    entry: Entry
    stages: Sequence[str] = ()
    finished: Sequence[str] = ()  # stages of which only the steps that were disturbed are due
    overrides: Mapping[str, Any] = EMPTY
    forced: bool = False
    fallback: Entry | None = None  # a good entry, to keep if the probe meets a passing fault


def _stages(depth: str | None) -> list[str]:
    return ["quick", "full"] if depth == "full" else ["quick"]


def is_incomplete(entry: Entry, depth: str) -> bool:
    """Whether a probe of that depth has something to add to a valid entry."""
    if depth == "full":
        return entry.depth != "full" or bool(entry.probe.redo)
    # A CPU is seldom idle, and none of its headline values rests on a clock.
    return entry.type != "cpu" and any(step.startswith("quick/") for step in entry.probe.redo)


class Planner:
    def __init__(
        self, devices: Sequence[Entry], old: Survey, here: Machine, config: Config, request: Request
    ) -> None:
        self._devices, self._here, self._config, self._request = devices, here, config, request
        self._old = {entry.id: entry for entry in old.devices}

    def _names(self, selector: str, entry: Entry) -> bool:
        return any(match.id == entry.id for match in query.matching(self._devices, selector))

    def wanted(self, entry: Entry) -> bool:
        return self._request.device is None or self._names(self._request.device, entry)

    def work(self, listed: Entry, listing: Listing) -> Work:
        if selector := next((s for s in self._config.skip if self._names(s, listed)), None):
            return Work(bare(listed, reason=f"the configuration skips {selector!r}"))
        if listing.driver.status == "failed":
            return Work(listed)
        if listed.reported.get("compiler") is False:
            return Work(bare(listed, reason="its driver has no compiler"))

        overrides = {
            key: value
            for selector, values in self._config.overrides.items()
            if self._names(selector, listed)
            for key, value in values.items()
        }
        mark = fingerprint.device(listed, listing.driver, self._here, overrides)
        old = self._old.get(listed.id)
        if old and old.probe.fingerprint:
            current = listing.same_software and old.probe.fingerprint == mark
            old = old._replace(position=listed.position, driver=listed.driver)
            old = old.with_progress(stale=old.probe.stale or not current)
        else:
            old = None
        if not self.wanted(listed):
            return Work(old or bare(listed, reason="it has not been probed yet"))

        force, stages = self._request.force, _stages(self._request.depth)
        good = old if old and old.status == "valid" else None
        fresh = bare(listed).with_progress(fingerprint=mark)
        if old and not (force or old.probe.stale):
            if old.probe.retry:
                fresh = fresh.with_progress(barred=old.probe.barred)
            elif good and is_incomplete(good, self._request.depth):
                return Work(good, stages, _stages(good.depth), overrides, fallback=good)
            else:
                return Work(old)
        return Work(fresh, stages, (), overrides, force, good)
