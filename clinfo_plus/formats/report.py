"""A profile as one HTML page that needs no other file."""

import base64
import html
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from clinfo_plus.formats import evidence, faults
from clinfo_plus.formats.text import printable
from clinfo_plus.profile import audits, cards
from clinfo_plus.profile.declaration import Plot
from clinfo_plus.profile.model import Entry, Survey
from clinfo_plus.profile.store import Samples

Plotter = Callable[[Plot], bytes]

# By this, an earlier report is told from anyone else's page.
START = (
    '<!doctype html><html lang="en"><meta charset="utf-8">\n'
    '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
    "<title>OpenCL devices of "
)
_HEADLINES = {
    "simd.group_size": "SIMD width",
    "local_memory.banks": "Local memory banks",
    "fp64.extension": "Doubles",
    "launch.partial": "Partial launch",
    "launch.max_group_size": "Largest clean group",
    "memory.copy_gbps": "Copy",
    "transpose.gbps": "Transpose",
    "reduction.gbps": "Reduction",
    "compute.fp32_gflops": "Peak floats",
    "compute.fp64_gflops": "Peak doubles",
}
_PLOTTED = ("simd.group_size", "local_memory.banks", "memory.caches", "launch.best_shape")


def page(survey: Survey, samples: Samples, problems: Sequence[str], plot: Plotter | None) -> str:
    host = survey.machine.host or "an unnamed machine"
    summary = [
        (
            e.id,
            "stale" if e.probe.stale else e.status,
            evidence.health(e.health),
            cards.title(e),
            e.driver_version,
        )
        for e in survey.devices
    ]
    parts = [
        f"{START}{html.escape(printable(host))}</title>",
        f"<style>{Path(__file__).with_suffix('.css').read_text()}</style>",
        _tag("h1", f"OpenCL devices of {host}"),
        _tag("p", f"Measured by {survey.generated_by} at {survey.probed_at}."),
        *(_tag("p", problem, ' class="problem"') for problem in problems),
        _table(("Device", "Status", "Health", "Name", "Driver"), summary),
        *(part for e in survey.devices for part in _device(e, samples.get(e.id, {}), plot)),
        "</html>\n",
    ]
    return "\n".join(parts)


def _tag(name: str, text: str, attributes: str = "") -> str:
    """All text enters the page through this."""
    return f"<{name}{attributes}>{html.escape(printable(text))}</{name}>"


def _table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = ["".join(_tag("th", text) for text in headings)]
    lines += ["".join(_tag("td", text) for text in row) for row in rows]
    return '<div class="scroll"><table><tr>' + "</tr>\n<tr>".join(lines) + "</tr></table></div>"


def _device(entry: Entry, samples: Mapping[str, Any], plot: Plotter | None) -> Iterator[str]:
    yield "<section>" + _tag("h2", f"{entry.id}: {cards.title(entry)}")
    if entry.status == "valid" and not entry.probe.stale:
        checks = entry.selftest.checks if entry.selftest else "no"
        depth = entry.depth or "partial"
        yield _tag("p", f"{entry.platform}. Valid after a {depth} probe and {checks} checks.")
        yield from _values(entry, samples, plot)
    else:
        state = "stale" if entry.probe.stale else entry.status
        yield _tag("p", f"It is {state}: {entry.reason or 'it has changed'}.", ' class="problem"')
    for failure in entry.health.failed_checks:
        yield _tag("p", f"Failed: {failure}", ' class="problem"')
    yield "</section>"


def _values(entry: Entry, samples: Mapping[str, Any], plot: Plotter | None) -> Iterator[str]:
    yield "<dl>"
    for key, label in _HEADLINES.items():
        if key in entry.findings:
            amount = evidence.with_unit(key, entry.finding(key)).partition(" work-item")[0]
            yield f"<div>{_tag('dt', label)}{_tag('dd', amount)}</div>"
    yield "</dl>" + _tag("h3", "Where measurement and claim differ")
    disputes = evidence.disputes(entry)
    yield _table(evidence.DISPUTE_HEADINGS, disputes) if disputes else _tag("p", "Nowhere.")
    yield _tag("h3", "Where the driver breaks the specification")
    accounts = audits.of_device(entry)
    yield _tag("p", f"Faults: {faults.in_brief(entry)}.")
    yield from [_table(faults.HEADINGS, rows)] if (rows := faults.rows(accounts)) else []
    yield from (_tag("p", line) for line in faults.skips(accounts))
    drawn = [curve for key in _PLOTTED for curve in evidence.plots(key, samples)]
    if plot and drawn:
        yield _tag("h3", "Samples") + '<div class="plots">'
        for curve in drawn:
            source = "data:image/svg+xml;base64," + base64.b64encode(plot(curve)).decode()
            image = f'<img alt="{curve.unit} by {curve.across}" src="{source}">'
            yield f"<figure>{_tag('figcaption', curve.title)}{image}</figure>"
        yield "</div>"
    values = [
        (key, evidence.with_unit(key, f), evidence.in_brief(f)) for key, f in entry.findings.items()
    ]
    yield "<details><summary>Every value</summary>"
    yield _table(("Key", "Value", "Evidence"), values) + "</details>"
