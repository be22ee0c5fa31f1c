"""The CPU runtimes, and what is known to be true of each."""

import functools
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parents[2]
DATA = ROOT / "tests/data"
SHARED = ROOT.parent / "shared"
VENDORS = Path("/etc/OpenCL/vendors")

_FLAGS = Path("/proc/cpuinfo").read_text().split()

FEATURES = (
    "fp16.arithmetic",
    "atomics.int32",
    "atomics.int64",
    "sub_groups.supported",
    "language.group_collectives",
)
_FEATURES = {
    "pocl": ("3.1", False, True, True, False, False),
    "clover": ("22.3", True, False, False, False, False),
    "rusticl": ("22.3", False, True, False, False, False),
    "oclgrind": ("", False, True, True, False, False),
    "intel": ("", True, True, True, True, True),
}


def _skip_or_fail(reason):
    assert not os.environ.get("REQUIRE_EVERY_RUNTIME"), reason
    import pytest

    pytest.skip(reason)


@functools.cache
def _offers_a_device(library, **variables):
    """Debian 13's Clover has none. This asks pyopencl, so that no fault of ours causes a skip."""
    script = "import pyopencl; print(any(p.get_devices() for p in pyopencl.get_platforms()))"
    with tempfile.TemporaryDirectory() as vendors:
        Path(vendors, "only.icd").write_text(f"{library}\n")
        environment = {**variables, "HOME": vendors, "OCL_ICD_VENDORS": f"{vendors}/"}
        asked = subprocess.run(
            [sys.executable, "-c", script], env=environment, capture_output=True, text=True
        )
    return asked.stdout != "False\n"


class Runtime(NamedTuple):
    name: str
    source: Path  # its .icd file or its library
    environment: dict
    width: int
    extension: str | None
    partial_options: str | None

    @property
    def library(self):
        if not self.source.exists():
            _skip_or_fail(
                f"{self.name} is not installed; `make test` installs it where Debian has it"
            )
        icd = self.source.suffix == ".icd"
        library = self.source.read_text().strip() if icd else str(self.source)
        if not _offers_a_device(library, **self.environment):
            _skip_or_fail(f"this release of {self.name} offers no device for this CPU")
        return library

    def features(self, device):
        """What is known to work, if this is a version that was examined."""
        version, *works = _FEATURES[self.name]
        return (
            dict(zip(FEATURES, works, strict=True))
            if device["driver_version"].startswith(version)
            else {}
        )

    @property
    def truth(self):
        return {
            "simd.group_size": self.width,
            "local_memory.banks": None,
            "local_memory.bank_bytes": None,
            "fp64.supported": self.extension is not None,
            "fp64.extension": self.extension,
            "launch.partial": self.partial_options is not None,
            "launch.partial_options": self.partial_options,
        }


_KHR, _CL2 = "cl_khr_fp64", "-cl-std=CL2.0"
_EIGHT_WIDE = {"LP_NATIVE_VECTOR_WIDTH": "256"}

POCL = Runtime("pocl", VENDORS / "pocl.icd", {}, 1, _KHR, None)
CLOVER = Runtime("clover", VENDORS / "mesa.icd", {"LP_CL": "1", **_EIGHT_WIDE}, 8, _KHR, None)
RUSTICL = Runtime(
    "rusticl", VENDORS / "rusticl.icd", {"RUSTICL_ENABLE": "llvmpipe", **_EIGHT_WIDE}, 8, None, None
)
OCLGRIND = Runtime("oclgrind", Path("/usr/lib/oclgrind/liboclgrind-rt-icd.so"), {}, 1, _KHR, _CL2)
INTEL = Runtime(
    "intel",
    ROOT / ".runtimes/intel/lib/libintelocl.so",
    {},
    16 if "avx512f" in _FLAGS else 8,
    _KHR,
    _CL2,
)
ALL = (POCL, CLOVER, RUSTICL, OCLGRIND, INTEL)
