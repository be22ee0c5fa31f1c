"""Atomic operations on whole numbers."""

from clinfo_plus.profile import features
from clinfo_plus.profile.declaration import Probe

INT32, INT64, C11 = "atomics.int32", "atomics.int64", "atomics.c11"
INT64_EXTENSION, C11_OPTIONS = "atomics.int64_extension", "atomics.c11_options"
NAME = "cl_khr_int64_base_atomics"

PROBES = [
    Probe(
        "atomics",
        "testing atomics",
        version=1,
        depth="quick",
        fields=[
            features.flag(INT32, "32-bit atomics, contended in global and local memory,"),
            features.flag(INT64, "64-bit atomics, contended in global and local memory,"),
            features.extension(INT64_EXTENSION, NAME, "64-bit atomics"),
            features.flag(C11, "atomic_fetch_add_explicit and the other C11 atomics"),
            features.options(C11_OPTIONS, "C11 atomics"),
        ],
    )
]
