"""The rate of reading local memory."""

from clinfo_plus.profile.declaration import Probe, rate

KEY = "memory.local_gbps"

PROBES = [
    Probe(
        "local_bandwidth",
        "timing reads of local memory",
        version=1,
        depth="full",
        timed="all",
        fields=[
            rate(KEY, "Reads of local memory without bank conflicts, by all work-groups together.")
        ],
    )
]
