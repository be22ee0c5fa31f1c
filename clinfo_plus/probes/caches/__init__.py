"""The levels of cache, and the latency of memory."""

from collections.abc import Iterator
from typing import Any

from clinfo_plus.profile.declaration import Plot, Probe
from clinfo_plus.profile.kinds import (
    SIZE,
    Field,
    less_is_better,
    records,
    size_of,
    timing,
    within,
)

KEYS = ("memory.caches", "memory.latency_ns")
METHOD = "pointer chase"
_NOISE = 1.5  # the least ratio of two sizes, or of two latencies, that is a difference


def _pairs(one: Any, other: Any) -> Iterator[tuple[Any, Any]]:
    """Only the nearest two count: whether a shared last level shows depends on its other users."""
    return zip((one or ())[:2], (other or ())[:2], strict=False)


def _same(one: Any, other: Any) -> bool:
    return len(one[:2]) == len(other[:2]) and all(
        within(a[part], b[part], _NOISE) for a, b in _pairs(one, other) for part in a
    )


def _worse(old: Any, new: Any) -> bool:
    return len((new or ())[:2]) < len((old or ())[:2]) or any(
        _NOISE * now["bytes"] < was["bytes"] or now["latency_ns"] > _NOISE * was["latency_ns"]
        for was, now in _pairs(old, new)
    )


_LEVELS = records(
    {"bytes": SIZE, "latency_ns": timing(_NOISE)},
    lambda level: f"{size_of(level['bytes'])} at {level['latency_ns']:g} ns",
)._replace(same=_same, worse=_worse, order=lambda levels: [level["bytes"] for level in levels])


def _latencies(samples: Any) -> Plot:
    sizes, times = samples["bytes"], samples["nanoseconds"]
    title = "The time for a load, by working set"
    return Plot(title, "working set", [*map(size_of, sizes)], "nanoseconds", times, sizes)


PROBES = [
    Probe(
        "caches",
        "timing the caches",
        version=2,
        depth="full",
        timed="all",
        fields=[
            Field(
                KEYS[0],
                _LEVELS,
                "The levels of cache that clearly show to one work-item, nearest first.",
                "Size the blocks of data that a kernel reuses to fit one.",
            ),
            Field(
                KEYS[1],
                less_is_better(timing(1.5)),
                "The time for a load that misses every cache.",
                "Keep enough loads in flight to cover it: this times the read rate, in bytes.",
                "nanoseconds",
            ),
        ],
        methods={
            METHOD: "One work-item followed ever larger rings of cache lines in random order."
        },
        plots=[_latencies],
    )
]
