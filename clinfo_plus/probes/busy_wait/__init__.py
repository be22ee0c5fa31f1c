"""Whether waiting for the device occupies a CPU core."""

from clinfo_plus.profile.declaration import Probe
from clinfo_plus.profile.kinds import FLAG, Field, less_is_better

KEY, METHOD = "launch.busy_wait", "CPU time"

PROBES = [
    Probe(
        "busy_wait",
        "waiting for a launch",
        version=1,
        depth="full",
        timed="all",
        uses_host=True,
        fields=[
            Field(
                KEY,
                less_is_better(FLAG),
                "Whether waiting for a kernel keeps a CPU core busy.",
                "If true, poll the event and sleep, or use a callback, to free that core.",
            )
        ],
        methods={METHOD: "The process's CPU time was read before and after waiting for kernels."},
    )
]
