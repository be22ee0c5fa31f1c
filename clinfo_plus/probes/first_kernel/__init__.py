"""Whether the driver can build and run a kernel at all."""

from clinfo_plus.profile.declaration import Probe
from clinfo_plus.profile.kinds import COUNT, SIZE, Field, any_will_do, more_is_better

PROBES = [
    Probe(
        "first_kernel",
        "running a first kernel",
        version=1,
        depth="quick",
        essential=True,
        fields=[
            Field(
                "simd.preferred_multiple",
                any_will_do(SIZE),
                "The driver's advice for work-group sizes, which need not be the SIMD width.",
                "Round work-group sizes to it. Do not mistake it for the SIMD width.",
                "work-items",
            ),
            Field(
                "local_memory.bytes",
                more_is_better(COUNT),
                "The local memory that one work-group may use, as the driver reports it.",
                "Keep all of a kernel's local arrays within it.",
                "bytes",
            ),
        ],
    )
]
