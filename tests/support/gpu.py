"""What NVIDIA documents for all of its recent GPUs."""

import os
import subprocess

from tests.support.runtimes import FEATURES, ROOT

NVIDIA = {
    "simd.group_size": 32,
    "local_memory.banks": 32,
    "local_memory.bank_bytes": 4,
    "launch.partial": False,
}
# Under its own driver. Rusticl offers no doubles.
NVIDIA_DRIVER = {
    **NVIDIA,
    "fp64.extension": "cl_khr_fp64",
    **dict(zip(FEATURES, (True, True, True, False, True), strict=True)),
    "language.inline_assembly": "ptx",
    **{f"primitives.{name}.method": "ptx" for name in ("atomic_add_float", "atomic_add_double")},
}

# The device to test. Mesa's software loader calls a GPU a CPU, so set TEST_GPU=zink for that one.
GPU = os.environ.get("TEST_GPU", "gpu")


def first_platform(directory):
    """Builds a C program that takes the first platform, against the host's own loader."""
    source, program = ROOT / "benchmarks/first_platform.c", directory / "first_platform"
    subprocess.run(["cc", "-O2", source, "-l:libOpenCL.so.1", "-o", program], check=True)
    return program
