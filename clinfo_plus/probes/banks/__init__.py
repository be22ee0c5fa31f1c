"""The banks of local memory."""

from typing import Any

from clinfo_plus.profile.declaration import Plot, Probe, relative_times
from clinfo_plus.profile.kinds import SIZE, Field, any_will_do

KEYS = ("local_memory.banks", "local_memory.bank_bytes")
METHOD = "stride timing"


def _strides(samples: Any) -> Plot:
    curve, title = samples["reads"], "Local memory, read at a stride"
    return relative_times(title, "stride in words", curve["strides"], curve["seconds"])


PROBES = [
    Probe(
        "banks",
        "timing local memory",
        version=1,
        depth="quick",
        timed="some",
        fields=[
            Field(
                KEYS[0],
                any_will_do(SIZE),
                "The number of local memory banks; null where no bank pattern shows, as on CPUs.",
                "Pad a tile's rows so that their length shares no factor with it.",
                use_needs=KEYS[0],
            ),
            Field(
                KEYS[1],
                any_will_do(SIZE),
                "The width of one local memory bank.",
                "Pad a tile's rows by one element, or by this many bytes if that is more.",
                "bytes",
                use_needs=KEYS[0],
            ),
        ],
        methods={
            METHOD: "Local memory was read at a range of strides, and the times were fitted to "
            "each plausible layout of banks."
        },
        plots=[_strides],
    )
]
