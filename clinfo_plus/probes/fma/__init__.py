"""Whether fma on doubles is really fused."""

from clinfo_plus.profile.declaration import Probe
from clinfo_plus.profile.kinds import FEATURE, Field

KEY, METHOD = "math.fma_fused", "arithmetic"

PROBES = [
    Probe(
        "fma",
        "checking fma",
        version=1,
        depth="full",
        needs=["fp64"],
        fields=[
            Field(
                KEY,
                FEATURE,
                "Whether fma on doubles rounds only once, as the specification requires.",
                "If false, do not use fma to recover the error of a product.",
            )
        ],
    )
]
