"""The self-test's kernels, shaped by the profile's own values."""

from clinfo_plus.profile.declaration import Probe

PROBES = [
    Probe(
        "self_test",
        "testing memory, transposes, sums and scans",
        version=1,
        depth="quick",
        essential=True,
        needs=["group_limit", "simd_width", "banks"],
        fields=[],
    )
]
