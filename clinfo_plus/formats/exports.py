"""Exports by the name of their format."""

import json
from typing import NamedTuple

from clinfo_plus.formats import builds, nfd, prometheus
from clinfo_plus.profile import catalog, document, query
from clinfo_plus.profile.model import Health
from clinfo_plus.profile.view import View

_FOR_BUILDS = {
    form.__name__: form
    for form in (builds.sh, builds.make, builds.cmake, builds.header, builds.options)
}
# To these, that the profile is stale is the very thing to report.
FOR_MONITORS = ("prometheus", "nfd")


class Monitoring(NamedTuple):
    """What a monitor is told besides the profile."""

    expires: int  # when it should no longer believe the export, in seconds since 1970
    lacking: bool = False  # whether fewer devices are valid than the configuration expects


def render(
    name: str,
    view: View,
    monitoring: Monitoring,
    selector: str | None = None,
    *,
    stable: bool = False,
) -> bytes:
    """Those for builds give one valid device. The others give all that `selector` leaves."""
    return _text(name, view, monitoring, selector, stable).encode(errors="replace")


def _text(name: str, view: View, monitoring: Monitoring, selector: str | None, stable: bool) -> str:
    if name in _FOR_BUILDS:
        return _FOR_BUILDS[name](view.entry(selector), stable)
    survey, stale = view.survey, bool(view.stale)
    named = () if selector is None else query.matching(survey.devices, selector)
    current = named and not (view.staleness.incomplete or any(e.probe.stale for e in named))
    if name not in FOR_MONITORS and not current:
        view.current()
    devices = survey.devices if selector is None else tuple(query.select(survey.devices, selector))
    if name == "nfd":
        wanted = (e for e in devices if selector is not None or e.id == survey.default_device)
        described = None if view.staleness.incomplete else next(wanted, None)
        sound = not (stale or monitoring.lacking)
        return nfd.render(devices, described, monitoring.expires, sound=sound)
    if stable:
        timed = [key for key, field in catalog.VALUES.items() if not field.stable]
        devices = tuple(
            # A finding is no timing, and leaving it out would call the device healthy.
            entry.without_findings(timed)._replace(
                health=Health(entry.health.state if entry.health.failing else None)
            )
            for entry in devices
        )
    if name == "prometheus":
        return prometheus.render(survey, devices, stale, *monitoring)
    return json.dumps(document.from_survey(survey._replace(devices=devices)), indent=2) + "\n"
