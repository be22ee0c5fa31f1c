"""Finding drivers where the ICD loaders look for them."""

import contextlib
import importlib.util
import os
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from clinfo_plus.host import libraries

VENDORS = "/etc/OpenCL/vendors"
# Where the loaders of openSUSE and NixOS look.
OTHER_VENDORS = (
    "/usr/share/OpenCL/vendors",
    "/usr/etc/OpenCL/vendors",
    "/run/opengl-driver/etc/OpenCL/vendors",
)
# Variables that make a loader look elsewhere instead.
REDIRECTIONS = ("OCL_ICD_VENDORS", "OPENCL_VENDOR_PATH")
_LONGEST_NAME = 4096


class Registration(NamedTuple):
    """A driver that is registered. Without a `path`, the loaders silently ignore it."""

    library: str
    registered_in: str
    path: str | None = None
    problem: str | None = None
    fix: str | None = None
    flaw: str | None = None  # for which only some loaders ignore it
    named: str | None = None  # with a problem, the library that it seems to mean


def registries(environment: Mapping[str, str]) -> list[str]:
    """The directories and .icd files to read, whether or not they exist."""
    places = shared_registries(environment)
    if environment.get("OCL_ICD_VENDORS"):
        return places
    places += [f"{prefix}/etc/OpenCL/vendors" for prefix in _prefixes(environment)]
    places += filter(None, [bundled_registry()])
    return list(dict.fromkeys(map(os.path.abspath, places)))


def shared_registries(environment: Mapping[str, str]) -> list[str]:
    """Those that the system's loader reads. A conda prefix or a wheel has a loader of its own."""
    vendors = environment.get("OPENCL_VENDOR_PATH") or VENDORS
    if chosen := environment.get("OCL_ICD_VENDORS"):
        if _names_a_library(chosen):
            return []
        in_vendors = os.path.join(vendors, chosen)
        bare = "/" not in chosen and os.path.isfile(in_vendors)
        return [os.path.abspath(in_vendors if bare else chosen)]
    return [os.path.abspath(vendors), *(OTHER_VENDORS if vendors == VENDORS else ())]


def bundled_registry() -> str | None:
    """The one in pyopencl's wheel, which its loader reads whatever the variables say."""
    wheel = importlib.util.find_spec("pyopencl")
    place = wheel and wheel.origin and os.path.join(os.path.dirname(wheel.origin), ".libs")
    return place if place and os.path.isdir(place) else None


def is_shared(origin: str, environment: Mapping[str, str]) -> bool:
    """Whether the system's loader looks at this .icd file or variable."""
    places = shared_registries(environment)
    return "/" not in origin or origin in places or os.path.dirname(origin) in places


def registry_contents(registry: str) -> dict[Path, bytes | None]:
    """Each .icd file, with None if it cannot be read. One that goes meanwhile is left out."""
    contents = {icd: _content(icd) for icd in _icd_files(registry)}
    return {icd: text for icd, text in contents.items() if text is not None or os.path.lexists(icd)}


def discover(environment: Mapping[str, str]) -> list[Registration]:
    """Every driver, once, however many times and under whatever names it is registered."""
    found: dict[str, Registration] = {}
    for driver in _registrations(environment):
        identity = os.path.realpath(driver.path) if driver.path else driver.library
        if identity not in found:
            taken = any(other.library == driver.library for other in found.values())
            found[identity] = driver._replace(library=identity) if taken else driver
    return list(found.values())


def _registrations(environment: Mapping[str, str]) -> Iterator[Registration]:
    search = libraries.search_path(environment)
    for registry in registries(environment):
        # A conda loader finds bare names in its own prefix, and the wheel's beside itself.
        prefix = registry.removesuffix(VENDORS)
        own = registry if prefix == registry else f"{prefix}/lib" if prefix else ""
        for icd, content in registry_contents(registry).items():
            yield _from_icd(icd, content, [*search, own])
    chosen = environment.get("OCL_ICD_VENDORS", "")
    if _names_a_library(chosen):
        yield _from_name(chosen, "OCL_ICD_VENDORS", search)
    for name in filter(None, environment.get("OCL_ICD_FILENAMES", "").split(":")):
        yield _from_name(name, "OCL_ICD_FILENAMES", search)


def _prefixes(environment: Mapping[str, str]) -> list[str]:
    own = sys.prefix if sys.prefix != "/usr" else None
    return [p for p in (environment.get("CONDA_PREFIX"), environment.get("VIRTUAL_ENV"), own) if p]


def _names_a_library(value: str) -> bool:
    return ".so" in os.path.basename(value) and not (value.endswith(".icd") or os.path.isdir(value))


def _icd_files(registry: str) -> list[Path]:
    if os.path.isfile(registry):
        return [Path(registry)]
    with contextlib.suppress(OSError):
        return sorted(
            Path(registry, name) for name in os.listdir(registry) if name.endswith(".icd")
        )
    return []


def _content(icd: Path) -> bytes | None:
    with contextlib.suppress(OSError):
        if icd.is_file():
            with open(icd, "rb") as file:
                return file.read(_LONGEST_NAME + 1)
    return None


def _from_icd(icd: Path, content: bytes | None, search: list[str]) -> Registration:
    def broken(problem: str, fix: str) -> Registration:
        return Registration(str(icd), str(icd), None, f"{icd} {problem}", fix)

    if content is None:
        return broken("cannot be read.", "Make it a file that all can read, or remove it.")
    # ocl-icd, the loader of most systems, reads only the first line.
    name, _, rest = content.decode(errors="replace").partition("\n")
    clean = name.removeprefix("\ufeff").strip() or rest.strip()
    if not clean or not clean.isprintable() or "\ufffd" in clean or len(name) > _LONGEST_NAME:
        return broken(
            "holds junk instead of one library's name.",
            "Write the name of the driver's library there, or remove the file.",
        )
    if name != clean:
        flaw = "a byte order mark" if name[:1] == "\ufeff" else "stray spaces or lines"
        flaw = "Windows line endings (CRLF)" if "\r" in name else flaw
        ignored = broken(f"has {flaw}, so loaders ignore it.", registering(clean, str(icd)))
        return ignored._replace(named=clean)
    found = _from_name(name, str(icd), search)
    if rest and found.path:
        flaw = f"{icd} has more than one line, so Khronos's loader and CUDA's ignore it."
        return found._replace(flaw=flaw, fix=registering(name, str(icd)))
    return found


def registering(library: str, icd: str) -> str:
    """The command that writes a sound .icd file."""
    import shlex

    folder = os.path.dirname(icd)
    first = "" if os.path.isdir(folder) else f"sudo mkdir -p {shlex.quote(folder)} && "
    return f"Run: {first}echo {shlex.quote(library)} | sudo tee {shlex.quote(icd)}"


def _from_name(name: str, origin: str, search: list[str]) -> Registration:
    if path := libraries.resolve(name, search):
        return Registration(name, origin, path)
    removal = "remove that file" if "/" in origin else "take it out of that variable"
    return Registration(
        name,
        origin,
        problem=f"{origin} names {name}, which is not installed.",
        fix=f"Reinstall the driver, or {removal} if the driver is gone for good.",
        named=name,
    )
