"""The fastest arithmetic."""

from clinfo_plus.profile.declaration import Probe, rate

FIELDS = {
    "float": rate("compute.fp32_gflops", "Peak multiply-adds on floats.", "GFLOPS"),
    "double": rate("compute.fp64_gflops", "Peak multiply-adds on doubles.", "GFLOPS"),
}
_NEEDS = {"double": ["fp64"]}

PROBES = [
    Probe(
        f"peak.{name}",
        f"timing {name} arithmetic",
        version=1,
        depth="full",
        timed="all",
        needs=["simd_width", *_NEEDS.get(name, [])],
        fields=[field],
    )
    for name, field in FIELDS.items()
]
