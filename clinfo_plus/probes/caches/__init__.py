"""The levels of cache, and the latency of memory."""

from typing import Any

from clinfo_plus.profile.declaration import Plot, Probe
from clinfo_plus.profile.kinds import (
    SIZE,
    Field,
    is_gone,
    less_is_better,
    records,
    size_of,
    timing,
    within,
)

KEYS = ("memory.caches", "memory.latency_ns")
METHOD = "pointer chase"
_SMALLER = 1.5  # the least ratio of two sizes that is no noise


def _same(one: Any, other: Any) -> bool:
    """Only the nearest two count: whether a shared last level shows depends on its other users."""
    return all(
        within(a["bytes"], b["bytes"], _SMALLER) for a, b in zip(one[:2], other[:2], strict=False)
    )


def _worse(old: Any, new: Any) -> bool:
    pairs = zip((old or ())[:2], (new or ())[:2], strict=False)
    return is_gone(old, new) or any(_SMALLER * now["bytes"] < was["bytes"] for was, now in pairs)


_LEVELS = records(
    {"bytes": SIZE, "latency_ns": timing(1.5)},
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
