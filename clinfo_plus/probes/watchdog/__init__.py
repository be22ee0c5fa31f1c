"""Whether a kernel's run time is limited."""

from clinfo_plus.profile.declaration import Probe
from clinfo_plus.profile.kinds import FLAG, Field, less_is_better

KEY = "launch.watchdog"

PROBES = [
    Probe(
        "watchdog",
        "asking about a watchdog",
        version=1,
        depth="full",
        fields=[
            Field(
                KEY,
                less_is_better(FLAG),
                "Whether the driver says that a watchdog limits a kernel's run time.",
                "Unless it is false, keep each launch well under a second.",
            )
        ],
    )
]
