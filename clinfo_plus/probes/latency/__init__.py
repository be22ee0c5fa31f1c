"""The least that a launch costs."""

from clinfo_plus.profile.declaration import Probe
from clinfo_plus.profile.kinds import Field, less_is_better, timing

KEY = "launch.latency_us"

PROBES = [
    Probe(
        "latency",
        "timing a launch",
        version=1,
        depth="full",
        timed="all",
        uses_host=True,
        fields=[
            Field(
                KEY,
                less_is_better(timing(2)),
                "The usual time from queueing a trivial kernel until the host sees it end.",
                "Give each launch that you wait for much more work than this.",
                "microseconds",
            )
        ],
    )
]
