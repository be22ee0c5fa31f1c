"""The cost of a global size that has no good divisor."""

from typing import Any

from clinfo_plus.profile.declaration import Plot, Probe, relative_times
from clinfo_plus.profile.kinds import RATIO, Field, less_is_better

KEY = "launch.awkward_slowdown"
PRIME, ROUND = 1048573, 1048576


def _both(samples: Any) -> Plot:
    title = "A prime global size and a round one"
    return relative_times(title, "global size", [PRIME, ROUND], samples["seconds"])


PROBES = [
    Probe(
        "awkward_size",
        "timing an awkward size",
        version=1,
        depth="quick",
        timed="all",
        needs=["group_limit"],
        fields=[
            Field(
                KEY,
                less_is_better(RATIO),
                f"The time for {PRIME} work-items, a prime number, over that for {ROUND}, when the "
                "driver chooses the work-group size.",
                "If it is well above 1, choose the work-group size yourself and pad the global "
                "size.",
                "times",
            )
        ],
        plots=[_both],
    )
]
