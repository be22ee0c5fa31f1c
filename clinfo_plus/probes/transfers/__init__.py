"""The rates between the host and the device."""

from clinfo_plus.profile.declaration import Probe, rate
from clinfo_plus.profile.kinds import LINK_RATE

KEYS = ("memory.upload_gbps", "memory.download_gbps")
_PINNED = "Allocate host memory with CL_MEM_ALLOC_HOST_PTR to reach it."

PROBES = [
    Probe(
        "transfers",
        "timing transfers",
        version=1,
        depth="full",
        timed="all",
        uses_host=True,
        fields=[
            rate(KEYS[0], "Bytes sent from pinned host memory.", use=_PINNED)._replace(
                kind=LINK_RATE
            ),
            rate(KEYS[1], "Bytes fetched to pinned host memory.", use=_PINNED)._replace(
                kind=LINK_RATE
            ),
        ],
    )
]
