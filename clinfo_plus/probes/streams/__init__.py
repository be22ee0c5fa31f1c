"""Copying, reading and summing large arrays."""

from clinfo_plus.profile.declaration import Probe, rate, settings_tried
from clinfo_plus.profile.kinds import SIZE, Field

_USE = "With the full options, clp_reduce.cl in `clinfo-plus include-dir` has this setting."
FIELDS = {
    "copy": [rate("memory.copy_gbps", "A kernel's copy within global memory.")],
    "read": [rate("memory.read_gbps", "A kernel's read of global memory.")],
    "reduction": [
        rate("reduction.gbps", "The best sum of floats to one number."),
        Field("reduction.group_size", SIZE, "Its work-group size.", _USE, "work-items", tuned=True),
        Field("reduction.vector", SIZE, "The width of its loads.", _USE, "elements", tuned=True),
        Field(
            "reduction.per_item",
            SIZE,
            "The loads that each work-item makes.",
            "Give clp_reduce.cl a work-group for each group_size × vector × per_item elements.",
            tuned=True,
        ),
    ],
}

PROBES = [
    Probe(
        f"streams.{name}",
        f"timing a {name}",
        version=2,
        depth="full",
        timed="all",
        needs=["group_limit"] if name == "reduction" else [],
        fields=fields,
        plots=[settings_tried],
    )
    for name, fields in FIELDS.items()
]
