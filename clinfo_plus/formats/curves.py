"""The raw samples behind a value, ready to be plotted."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from clinfo_plus.formats.text import size_of


class Curve(NamedTuple):
    title: str
    across: str
    labels: Sequence[str]
    unit: str
    values: Sequence[float]
    places: Sequence[float] = ()  # where the samples lie on a continuous axis, if they do


def _relative(seconds: Sequence[float]) -> list[float]:
    return [time / min(seconds) for time in seconds]


def _lockstep(samples: Any) -> Curve:
    seen = samples["shared_cell"]["launches"][-1]["seen"][:128]
    ids = range(len(seen))
    title = "The id that each work-item read back"
    return Curve(title, "local id", [*map(str, ids)], "id read", seen, ids)


def _divergence(samples: Any) -> Curve:
    sweep = samples["divergence"][0]
    labels, seconds = [*map(str, sweep["blocks"])], sweep["seconds"]
    title = "The cost of a branch, by its width"
    return Curve(title, "work-items in a branch", labels, "relative time", _relative(seconds))


def _banks(samples: Any) -> Curve:
    labels, times = [*map(str, samples["strides"])], _relative(samples["seconds"])
    return Curve(
        "Local memory, read at a stride", "stride in words", labels, "relative time", times
    )


def _tile(samples: Any) -> Curve:
    labels = ["row", *(f"column, +{padding}" for padding in range(len(samples["columns"])))]
    times = _relative([samples["row"], *samples["columns"]])
    return Curve("A tile, with each padding", "access", labels, "relative time", times)


def _awkward(samples: Any) -> Curve:
    title, labels = "A prime global size and a round one", ["1048573", "1048576"]
    return Curve(title, "global size", labels, "relative time", _relative(samples))


def _shapes(samples: Any) -> Curve:
    times = _relative(list(samples.values()))
    return Curve(
        "A copy in groups of each shape", "group shape", [*samples], "relative time", times
    )


def _caches(samples: Any) -> Curve:
    sizes, times = samples["bytes"], samples["nanoseconds"]
    title = "The time for a load, by working set"
    return Curve(title, "working set", [*map(size_of, sizes)], "nanoseconds", times, sizes)


def _search(samples: Any) -> Curve:
    ran = {settings: rate for settings, rate in samples.items() if not isinstance(rate, str)}
    return Curve(
        "The settings that were tried, in the order of their keys",
        "settings",
        [*ran],
        "GB/s",
        [*ran.values()],
    )


# By the step that takes the samples: how to draw them, and how the keys that they explain start.
_STEPS: dict[str, tuple[Callable[[Any], Curve], tuple[str, ...]]] = {
    "lockstep": (_lockstep, ("simd.group_size.", "simd.group_sizes.")),
    "banks": (_banks, ("local_memory.banks.", "local_memory.bank_bytes.")),
    **{
        f"{element} tile": (
            _tile,
            (f"local_memory.padding.{element}.", f"local_memory.conflict_slowdown.{element}."),
        )
        for element in ("float", "double", "float4")
    },
    "awkward": (_awkward, ("launch.awkward_slowdown.",)),
    "shapes": (_shapes, ("launch.best_shape.",)),
    "caches": (_caches, ("memory.caches.", "memory.latency_ns.")),
    "copy": (_search, ("memory.copy_gbps.",)),
    "read": (_search, ("memory.read_gbps.",)),
    "float transpose": (_search, ("transpose.gbps.", "transpose.kernel.")),
    "double transpose": (_search, ("transpose.double.",)),
    "reduction": (_search, ("reduction.",)),
}


def behind(key: str, samples: Mapping[str, Any]) -> list[Curve]:
    """The curves that explain `key`. Samples only illustrate, so damaged ones give none."""
    curves = []
    for step, (draw, starts) in [
        *_STEPS.items(),
        ("lockstep", (_divergence, ("simd.group_size.",))),
    ]:
        if step in samples and f"{key}.".startswith(starts):
            try:
                curve = draw(samples[step])
                if len(curve.labels) == len(curve.values) and 0 < sum(curve.values) < 1e30:
                    curves.append(curve)
            except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError):
                continue
    return curves
