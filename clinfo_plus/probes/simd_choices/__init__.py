"""The SIMD widths that a kernel can ask for."""

from clinfo_plus.profile.declaration import Probe
from clinfo_plus.profile.kinds import SIZES, Field, ranked

KEY = "simd.group_sizes"

PROBES = [
    Probe(
        "simd_choices",
        "asking for each SIMD width",
        version=1,
        depth="quick",
        needs=["simd_width", "group_limit"],
        fields=[
            Field(
                KEY,
                ranked(SIZES, len),
                "Every SIMD width that ran, where a kernel can ask for one; otherwise the one "
                "width.",
                "Where there are several, ask for one with the attribute "
                "intel_reqd_sub_group_size.",
                "work-items",
            )
        ],
    )
]
