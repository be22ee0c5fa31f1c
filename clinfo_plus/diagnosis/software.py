"""What is installed, so that no advice asks for it again."""

import glob
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from clinfo_plus.host import discovery, families, hardware, libraries
from clinfo_plus.host.discovery import Registration

DPKG, MODULES = "/var/lib/dpkg/info", "/lib/modules"
_OFF = (".off", ".disabled", ".bak")


class Product(NamedTuple):
    """An OpenCL driver as its maker ships it."""

    files: Sequence[str]  # where its library may be
    package: str | None  # Debian's


PRODUCTS = {
    "nvidia": Product(["libnvidia-opencl.so.1"], "nvidia-opencl-icd"),
    "amd": Product(["libamdocl64.so", "/opt/rocm/lib/libamdocl64.so"], None),
    "neo": Product(
        [
            "libigdrcl.so",
            *(f"/usr/{lib}/intel-opencl/libigdrcl.so" for lib in ("$LIB", "local/lib")),
        ],
        "intel-opencl-icd",
    ),
    "rusticl": Product(["libRusticlOpenCL.so.1"], "mesa-opencl-icd"),
    "clover": Product(["libMesaOpenCL.so.1"], "mesa-opencl-icd"),
    "mali": Product(["libmali.so", "libmali.so.1"], None),
    "pocl": Product(["libpocl.so.2"], "pocl-opencl-icd"),
}


def library(family: str, environment: Mapping[str, str]) -> Registration | None:
    """The driver's library, whether or not anything registers it."""
    for name in PRODUCTS[family].files:
        if path := libraries.resolve(name, libraries.search_path(environment)):
            return Registration(path if "/" in name else name, "", path)
    return None


def redirected(family: str, environment: Mapping[str, str]) -> Iterator[tuple[str, Registration]]:
    """Its .icd files in the usual places, each with the variable that turns loaders away."""
    variable = next((name for name in discovery.REDIRECTIONS if environment.get(name)), None)
    plain = {k: v for k, v in environment.items() if k not in discovery.REDIRECTIONS}
    for found in discovery.discover(plain) if variable else ():
        if variable and found.path and families.name_of(found.library) == family:
            yield variable, found


def turned_off(family: str, environment: Mapping[str, str]) -> str | None:
    """Its .icd file, if someone has renamed that so that no program loads the driver."""
    for place in discovery.shared_registries(environment):
        for path in sorted(glob.glob(f"{glob.escape(place)}/*.icd.*")):
            if path.endswith(_OFF) and families.name_of(hardware.read_line(path)) == family:
                return path
    return None


def has_package(name: str) -> bool:
    """A package that is removed but not purged keeps its list of files, but not its checksums."""
    return any(glob.glob(f"{DPKG}/{name}{ending}.md5sums") for ending in ("", ":*"))


def installing(*packages: str | None) -> str:
    """The command for those that are missing, or nothing."""
    missing = dict.fromkeys(name for name in packages if name and not has_package(name))
    return f"Run: sudo apt install {' '.join(missing)}" if missing else ""


def has_module(name: str) -> bool:
    """Whether the running kernel has it on disk. Debian calls NVIDIA's nvidia-current."""
    pattern = re.compile(rf"[^:]*/{name}(-current|-current-open|-open|-tesla[-0-9]*)?\.ko")
    try:
        with open(f"{MODULES}/{os.uname().release}/modules.dep", errors="replace") as file:
            return any(map(pattern.match, file))
    except OSError:
        return False


def is_loaded(module: str) -> bool:
    return os.path.isdir(f"{hardware.SYS}/module/{module}")
