"""The best shape for a 2-D work-group."""

from typing import Any

from clinfo_plus.profile.declaration import Plot, Probe, relative_times
from clinfo_plus.profile.kinds import SIZES, Field, any_will_do

KEY, METHOD = "launch.best_shape", "copy timing"


def _each_shape(samples: Any) -> Plot:
    seconds, title = samples["seconds"], "A copy in work-groups of each shape"
    return relative_times(title, "group shape", [*seconds], [*seconds.values()])


PROBES = [
    Probe(
        "shapes",
        "timing group shapes",
        version=1,
        depth="full",
        timed="all",
        needs=["group_limit"],
        fields=[
            Field(
                KEY,
                any_will_do(SIZES)._replace(timed=True),
                "The width and height of the fastest 2-D work-group for access in row order. Of "
                "shapes that tie, it is the widest.",
                "Use it as the work-group size of element-wise 2-D kernels.",
                "work-items",
            )
        ],
        methods={METHOD: "A matrix was copied in work-groups of one size and every shape."},
        plots=[_each_shape],
    )
]
