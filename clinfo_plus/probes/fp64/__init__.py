"""Double precision."""

from clinfo_plus.profile.declaration import Probe
from clinfo_plus.profile.kinds import FEATURE, Field, choice, ranked

KEYS = SUPPORTED, EXTENSION = "fp64.supported", "fp64.extension"
EXTENSIONS = ("cl_khr_fp64", "cl_amd_fp64")  # in order of choice
METHOD = "arithmetic"

PROBES = [
    Probe(
        "fp64",
        "testing doubles",
        version=1,
        depth="quick",
        fields=[
            Field(
                SUPPORTED,
                FEATURE,
                "Whether double arithmetic ran and was right.",
                "Use it to choose between a kernel's float and double forms.",
            ),
            Field(
                EXTENSION,
                ranked(choice(*EXTENSIONS), lambda name: name == EXTENSIONS[0]),
                "The extension that enables doubles.",
                "Name it in #pragma OPENCL EXTENSION ... : enable.",
                use_needs=EXTENSION,
            ),
        ],
        methods={METHOD: "A kernel computed answers that only right arithmetic on doubles gives."},
    )
]
