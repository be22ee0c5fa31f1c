"""The fastest transpose, and its settings."""

from collections.abc import Iterator

from clinfo_plus.profile.declaration import Probe, rate, settings_tried
from clinfo_plus.profile.kinds import COUNT, SIZE, Field, choice

_TOPICS = {"float": "transpose", "double": "transpose.double"}
_SETTINGS = (
    (
        "kernel",
        choice("tiled", "shuffled"),
        "Its kernel: through a tile in local memory, or by shuffles in vector registers.",
        "",
    ),
    ("tile_rows", SIZE, "The rows that a work-group transposes at a time.", ""),
    ("tile_columns", SIZE, "The columns that a work-group transposes at a time.", ""),
    ("group_size", SIZE, "Its work-group size.", "work-items"),
    ("vector", SIZE, "The width of its loads and stores.", "elements"),
    ("padding", COUNT, "The padding of its tile's rows.", "elements"),
)


def fields(element: str) -> Iterator[Field]:
    topic, use = (
        _TOPICS[element],
        "With the full options, clp_transpose.cl in `clinfo-plus include-dir` has these settings.",
    )
    yield rate(f"{topic}.gbps", f"The best transpose of {element}s.")
    for name, kind, meaning, unit in _SETTINGS:
        yield Field(f"{topic}.{name}", kind, meaning, use, unit, tuned=True)


PROBES = [
    Probe(
        f"transpose.{element}",
        f"timing {element} transposes",
        version=2,
        depth="full",
        timed="all",
        needs=["group_limit", f"padding.{element}", *(["fp64"] if element == "double" else [])],
        fields=[*fields(element)],
        plots=[settings_tried],
    )
    for element in _TOPICS
]
