"""The cost of reading a local tile by columns, and the padding that removes it."""

from collections.abc import Iterator
from typing import Any

from clinfo_plus.profile.declaration import Plot, Probe, relative_times
from clinfo_plus.profile.kinds import COUNT, RATIO, Field, any_will_do, less_is_better

ELEMENT_BYTES = {"float": 4, "double": 8, "float4": 16}
PADDINGS = (0, 1, 2, 3, 4)
METHOD = "tile timing"


def fields(element: str) -> Iterator[Field]:
    yield Field(
        f"local_memory.padding.{element}",
        any_will_do(COUNT),
        f"The least padding of each row that frees a 32×32 tile of {element} from bank conflicts.",
        f"Declare the tile as {element} tile[32][32 + padding].",
        "elements",
        use_needs="local_memory.banks",
    )
    yield Field(
        f"local_memory.conflict_slowdown.{element}",
        less_is_better(RATIO),
        f"The time to read a column of an unpadded tile of {element}, over that for a row.",
        "If it is well above 1, pad tiles that are read by columns.",
        "times",
        use_needs="local_memory.banks",
    )


def _each_padding(samples: Any) -> Plot:
    labels = ["row", *(f"column, +{padding}" for padding in PADDINGS)]
    seconds = [timing["seconds"] for timing in (samples["row"], *samples["columns"])]
    return relative_times("A tile, with each padding", "access", labels, seconds)


PROBES = [
    Probe(
        f"padding.{element}",
        f"timing a tile of {element}",
        version=1,
        depth="full",
        timed="all",
        needs=["banks", *(["fp64"] if element == "double" else [])],
        fields=[*fields(element)],
        methods={METHOD: "A local tile was read by rows, and by columns with each padding."},
        plots=[_each_padding],
    )
    for element in ELEMENT_BYTES
]
