"""What carries over from the profiles of releases 1.0.0 to 1.0.2, which have no records."""

from collections.abc import Iterator

from clinfo_plus.profile.model import Entry, Survey

_RELEASES = tuple(f"clinfo-plus 1.0.{patch}" for patch in range(3))

# Their steps, by the probes that launch the same kernels now.
_WIDTH_STEPS = ("lockstep", "divergence", "widths", "confirm SIMD width", "confirm SIMD widths")
_STEPS = {
    "first_kernel": ("open", "first kernel"),
    "group_limit": ("group size", "kernels"),
    "self_test": ("memory", "kernels"),
    "simd_width": _WIDTH_STEPS,
    "simd_choices": _WIDTH_STEPS,
    "banks": ("banks", "confirm banks"),
    "fp64": ("fp64", "double kernels"),
    "partial_launch": ("partial",),
    "awkward_size": ("awkward",),
    "streams.read": ("read", "reduction"),
    "streams.reduction": ("read", "reduction"),
}
_NOUNS = {"padding": "tile", "peak": "peak", "transpose": "transpose"}


def bar_on(entry: Entry, probe: str) -> str | None:
    """Why an entry without records bars a probe, if it does."""
    folder, _, variant = probe.partition(".")
    steps = _STEPS.get(probe) or [f"{variant} {_NOUNS.get(folder, '')}".strip() or folder]
    barred = {} if entry.probe.records else entry.probe.barred
    return next((barred[step] for step in steps if step in barred), None)


def is_old(survey: Survey) -> bool:
    return survey.generated_by in _RELEASES


def false_widths(survey: Survey) -> Iterator[Entry]:
    """Under Mesa's GPU compilers, those releases measured a SIMD width of 1."""
    for entry in survey.devices if is_old(survey) else ():
        width = entry.finding("simd.group_size")
        denied = entry.type != "cpu" or width.details.get("divergence") not in (None, 1, "unclear")
        if width.value == 1 and width.source == "measured" and denied:
            yield entry
