"""The precision of linear image filtering."""

from clinfo_plus.profile.declaration import Probe
from clinfo_plus.profile.kinds import SIZE, Field, more_is_better

KEY, METHOD = "images.filter_bits", "sampling a ramp"

PROBES = [
    Probe(
        "image_filter",
        "checking image filtering",
        version=1,
        depth="full",
        needs=["images"],
        fields=[
            Field(
                KEY,
                more_is_better(SIZE),
                "The fractional bits of the weight in linear filtering of a float image. 23 means "
                "that the weight is as precise as a float coordinate.",
                "With 8 bits there are only 256 steps between two pixels. If you need more, read "
                "the pixels with CLK_FILTER_NEAREST and call mix.",
                "bits",
            )
        ],
        methods={
            METHOD: "A float image with the pixels 0 and 1 was sampled between them, which gives "
            "the weight itself. The value is that of the coarsest binary grid that holds every "
            "weight within one step of its true value."
        },
    )
]
