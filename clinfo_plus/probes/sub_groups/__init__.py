"""The standard sub-group functions."""

from clinfo_plus.profile import features
from clinfo_plus.profile.declaration import Probe
from clinfo_plus.profile.kinds import SIZE, Field, any_will_do

SUPPORTED, SIZE_KEY = "sub_groups.supported", "sub_groups.size"
OPTIONS, EXTENSION = "sub_groups.options", "sub_groups.extension"
NAME = "cl_khr_subgroups"

PROBES = [
    Probe(
        "sub_groups",
        "testing sub-groups",
        version=1,
        depth="quick",
        fields=[
            features.flag(SUPPORTED, "the standard sub-group functions"),
            Field(
                SIZE_KEY,
                any_will_do(SIZE),
                "The size that the sub-groups of a simple kernel reported, and were seen to have.",
                "A compiler may pick another size for your kernel, so call get_sub_group_size in "
                "it.",
                "work-items",
            ),
            features.options(OPTIONS, "sub-groups"),
            features.extension(EXTENSION, NAME, "sub-groups"),
        ],
    )
]
