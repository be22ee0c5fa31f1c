"""Launches whose last work-group is smaller than the others."""

from clinfo_plus.profile.declaration import Probe
from clinfo_plus.profile.kinds import FEATURE, TEXT, Field, requirement

KEYS = ("launch.partial", "launch.partial_options")
METHOD = "launch"

PROBES = [
    Probe(
        "partial_launch",
        "trying a partial launch",
        version=1,
        depth="quick",
        fields=[
            Field(
                KEYS[0],
                FEATURE,
                "Whether a launch whose last work-group is smaller ran and was right. OpenCL calls "
                "these non-uniform work-groups, and many good drivers lack them.",
                "If false, round the global size up to whole work-groups and let the extra "
                "work-items do nothing.",
            ),
            Field(
                KEYS[1],
                requirement(TEXT),
                "The build options that a partial launch needs; null if it needs none or cannot be "
                "made.",
                "Add them to the options of clBuildProgram.",
                use_needs=KEYS[1],
            ),
        ],
        methods={
            METHOD: "Two work-groups and one more work-item were launched under each language "
            "version, and every work-item recorded the size of its group."
        },
    )
]
