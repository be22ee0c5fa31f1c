"""Half precision."""

from clinfo_plus.profile import features
from clinfo_plus.profile.declaration import Probe

STORAGE, ARITHMETIC, EXTENSION = "fp16.storage", "fp16.arithmetic", "fp16.extension"
NAME = "cl_khr_fp16"

PROBES = [
    Probe(
        "fp16",
        "testing half precision",
        version=1,
        depth="quick",
        fields=[
            features.flag(STORAGE, "vload_half and vstore_half"),
            features.flag(ARITHMETIC, "calculations in half"),
            features.extension(EXTENSION, NAME, "calculations in half"),
        ],
    )
]
