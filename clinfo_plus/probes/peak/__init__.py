"""The fastest arithmetic."""

from clinfo_plus.profile.declaration import Probe, rate

FIELDS = {
    "float": rate("compute.fp32_gflops", "Peak multiply-adds on floats.", "GFLOPS"),
    "double": rate("compute.fp64_gflops", "Peak multiply-adds on doubles.", "GFLOPS"),
    "half": rate("compute.fp16_gflops", "Peak multiply-adds on halves.", "GFLOPS"),
    "int32": rate("compute.int32_gops", "Peak multiply-adds on 32-bit integers.", "GOPS"),
    "int8": rate(
        "compute.int8_dot_gops", "Peak of clp_dot4, which counts as 8 operations.", "GOPS"
    ),
    "matrix": rate(
        "compute.matrix_fp16_gflops",
        "Peak of the matrix units, on halves with float sums; null if we can reach none.",
        "GFLOPS",
    ),
}
_NEEDS = {
    "double": ["fp64"],
    "half": ["fp16", "language"],
    "int8": ["primitives.method"],
    "matrix": ["language"],
}

PROBES = [
    Probe(
        f"peak.{name}",
        f"timing {name} arithmetic",
        version=4,
        depth="full",
        timed="all",
        needs=["simd_width", *_NEEDS.get(name, [])],
        fields=[field],
    )
    for name, field in FIELDS.items()
]
