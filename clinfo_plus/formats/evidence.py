"""A value and its evidence, in words."""

from typing import Any

from clinfo_plus.formats.text import size_of, spell
from clinfo_plus.profile.model import Finding

METHODS = {
    "lockstep": "Each work-item spun for a time that grew with its id, wrote the id to one local "
    "cell and read the cell back. Runs of equal answers are the SIMD groups.",
    "neighbour watch": "Each work-item spun for a time that grew with its id, set a local cell and "
    "looked whether the next work-item had set its own. Only members of one SIMD group had.",
    "divergence timing": "Blocks of work-items took turns between two equal loops. Blocks "
    "narrower than the width take twice as long.",
    "stride timing": "Local memory was read at a range of strides, and the times were fitted to "
    "each plausible layout of banks.",
    "tile timing": "A local tile was read by rows, and by columns with each padding.",
    "copy timing": "A matrix was copied in groups of one size and every shape.",
    "arithmetic": "A kernel computed answers that only right arithmetic on doubles can give.",
    "comparison with doubles": "A kernel's answers for a fixed set of arguments were held against "
    "the host's, computed in doubles.",
    "launch": "Two groups and one work-item were launched under each language version, and every "
    "work-item recorded the size of its group.",
    "self-test": "Kernels with barriers ran hundreds of times on fresh data, and every answer was "
    "checked.",
    "pointer chase": "One work-item followed ever larger rings of cache lines in random order.",
    "timing": "The work was warmed up and timed repeatedly, and its output was checked.",
    "search": "A few settings round the profile's values were timed, and these were the quickest "
    "that gave right answers.",
}
_SOURCES = {
    "reported": "This is the driver's word, not a measurement.",
    "override": "The configuration sets it.",
    "unknown": "It could not be told.",
}


def worded(finding: Finding) -> str:
    """A value for people. `none` was shown to be absent; `unknown` could not be told."""
    value = finding.value
    if value is None:
        return "none" if finding.known else "unknown"
    if isinstance(value, list) and value and isinstance(value[0], dict):
        return ", ".join(f"{size_of(c['bytes'])} at {c['latency_ns']:g} ns" for c in value)
    return f"{value:g}" if isinstance(value, float) else spell(value)


def in_brief(finding: Finding) -> str:
    parts = [finding.method or ("" if finding.source == "unknown" else finding.source)]
    if finding.disputed:
        parts.append(f"the driver says {spell(finding.details['reported'])}")
    if finding.details.get("busy") and finding.known:
        parts.append("the device was busy")
    return "; ".join(filter(None, [*parts, finding.reason]))


def in_full(finding: Finding) -> dict[str, str]:
    details = dict(finding.details)
    claim = details.pop("reported", None)
    found = METHODS.get(finding.method or "") or _SOURCES.get(finding.source) or finding.method
    paragraphs = {
        "Found": found,
        "Reason": finding.reason,
        "The driver claims": None if claim is None else spell(claim),
        "Evidence": _detail(details),
    }
    return {heading: text for heading, text in paragraphs.items() if text}


def _detail(detail: Any) -> str:
    if not isinstance(detail, dict):
        return spell(detail)
    nested = {k: f"({_detail(v)})" if isinstance(v, dict) else spell(v) for k, v in detail.items()}
    return "; ".join(f"{name.replace('_', ' ')}: {text}" for name, text in nested.items())
