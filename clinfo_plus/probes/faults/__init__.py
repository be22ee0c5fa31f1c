"""Where the driver breaks the specification. `auditing` runs these, side by side."""

import functools

from clinfo_plus import audit_tests
from clinfo_plus.profile.declaration import Probe
from clinfo_plus.profile.kinds import FAULTS, Field

METHOD = "audit"

_AREAS = {
    "integer": "integer operators and built-ins",
    "conversion": "conversions, and loads and stores of halves",
    "math": "floating-point operators and built-ins",
    "control_flow": "barriers, loops and branches",
    "memory": "private arrays, structs, vector loads and stores, and asynchronous copies",
    "indexing": "offsets, ranges and buffers beyond 2 and 4 GiB, or 2^32 work-items",
    "runtime": "fills, rectangular copies, sub-buffers, program binaries and printf",
}

PROBES = [
    Probe(
        f"faults.{area}",
        f"auditing {area.replace('_', ' ')}",
        version=1,
        depth="audit",
        needs=["group_limit", "fp64", "fp16"],
        tests=functools.partial(audit_tests.names_in, area),
        fields=[
            Field(
                f"faults.{area}",
                FAULTS,
                f"The tests of {covered} that the driver fails. It is empty if none failed, and "
                "null until `clinfo-plus audit` has run.",
                "Avoid what is listed, or use its workaround. C exports define a flag for each, "
                f"such as CLINFO_PLUS_FAULTS_{area.upper()}_NAME. `clinfo-plus bug-report` writes "
                "a reproducer for the vendor.",
            )
        ],
        methods={
            METHOD: "Kernels ran whose results the OpenCL specification fixes, and the host "
            "checked them. Each fault showed again when its test was repeated."
        },
    )
    for area, covered in _AREAS.items()
]
