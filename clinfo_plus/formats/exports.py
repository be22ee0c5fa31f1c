"""The formats of `export`, in the one table that the command, the settings and the daemon use."""

import functools
import json
from collections.abc import Callable
from typing import NamedTuple

from clinfo_plus.formats import builds, nfd, prometheus
from clinfo_plus.profile import catalog, document, query
from clinfo_plus.profile.macros import Extent, covers
from clinfo_plus.profile.model import Entry, Health
from clinfo_plus.profile.view import View


class Order(NamedTuple):
    """What is to be exported."""

    view: View
    selector: str | None = None
    extent: Extent = "full"
    # A monitor is also told these.
    expires: int = 0  # when it should no longer believe the export, in seconds since 1970
    lacking: bool = False  # whether fewer devices are valid than the configuration expects


class Format(NamedTuple):
    text: Callable[[Order], str]
    starts: tuple[bytes, ...]  # a file that begins otherwise is not ours to replace or remove
    for_monitors: bool = False  # to them, that the profile is stale is the very thing to report

    def render(self, order: Order) -> bytes:
        return self.text(order).encode(errors="replace")


def _one_device(text: Callable[[Entry, Extent], str], order: Order) -> str:
    return text(order.view.entry(order.selector), order.extent)


def _for_builds(text: Callable[[Entry, Extent], str], *starts: bytes) -> Format:
    return Format(functools.partial(_one_device, text), starts)


def _devices(order: Order) -> tuple[Entry, ...]:
    devices = order.view.survey.devices
    return devices if order.selector is None else tuple(query.select(devices, order.selector))


def _as_ordered(order: Order) -> tuple[Entry, ...]:
    left_out = [key for key, field in catalog.VALUES.items() if not covers(order.extent, field)]

    def stable(entry: Entry) -> Entry:
        # A finding is no timing, and leaving it out would call the device healthy.
        health = Health(entry.health.state if entry.health.failing else None)
        return entry.without_findings(left_out)._replace(health=health)

    return _devices(order) if order.extent == "full" else tuple(map(stable, _devices(order)))


def _json(order: Order) -> str:
    view, selector = order.view, order.selector
    named = () if selector is None else query.matching(view.survey.devices, selector)
    if not named or view.staleness.incomplete or any(entry.probe.stale for entry in named):
        view.current()
    survey = view.survey._replace(devices=_as_ordered(order))
    return json.dumps(document.from_survey(survey), indent=2) + "\n"


def _prometheus(order: Order) -> str:
    survey, stale = order.view.survey, bool(order.view.stale)
    return prometheus.render(survey, _as_ordered(order), stale, order.expires, order.lacking)


def _nfd(order: Order) -> str:
    view, devices = order.view, _devices(order)
    wanted = (
        e for e in devices if order.selector is not None or e.id == view.survey.default_device
    )
    described = None if view.staleness.incomplete else next(wanted, None)
    return nfd.render(devices, described, order.expires, sound=not (view.stale or order.lacking))


FORMATS = {
    "json": Format(_json, (b'{\n  "schema": 1,\n  "generated_by": "clinfo-plus ',)),
    "sh": _for_builds(builds.sh, b"export CLINFO_PLUS_SIMD_", b"unset CLINFO_PLUS_SIMD_"),
    "make": _for_builds(builds.make, b"define clinfo_plus_newline\n"),
    "cmake": _for_builds(builds.cmake, b"set(CLINFO_PLUS_SIMD_", b"unset(CLINFO_PLUS_SIMD_"),
    "header": _for_builds(
        builds.header, b"#ifndef CLINFO_PLUS_H\n#define CLINFO_PLUS_H\n#define CLINFO_PLUS_"
    ),
    "options": _for_builds(builds.options, b"-DCLINFO_PLUS_"),
    "prometheus": Format(_prometheus, (b"# HELP clinfo_plus_profile_stale ",), for_monitors=True),
    "nfd": Format(
        _nfd, (b"# +expiry-time=", b"feature.node.kubernetes.io/clinfo-plus."), for_monitors=True
    ),
}
