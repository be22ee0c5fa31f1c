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
    """A driver that is registered. With a `problem`, the loaders silently ignore it."""

    library: str
    registered_in: str
    path: str | None = None
    problem: str | None = None
    fix: str | None = None


def registries(environment: Mapping[str, str]) -> list[str]:
    """The directories and .icd files to read, whether or not they exist."""
    vendors = environment.get("OPENCL_VENDOR_PATH") or VENDORS
    if chosen := environment.get("OCL_ICD_VENDORS"):
        if _names_a_library(chosen):
            return []
        in_vendors = os.path.join(vendors, chosen)
        bare = "/" not in chosen and os.path.isfile(in_vendors)
        return [os.path.abspath(in_vendors if bare else chosen)]
    places = [vendors, *(OTHER_VENDORS if vendors == VENDORS else ())]
    places += [f"{prefix}/etc/OpenCL/vendors" for prefix in _prefixes(environment)]
    if (wheel := importlib.util.find_spec("pyopencl")) and wheel.origin:
        bundled = os.path.join(os.path.dirname(wheel.origin), ".libs")
        places += [bundled] if os.path.isdir(bundled) else []
    return list(dict.fromkeys(map(os.path.abspath, places)))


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
    search = environment.get("LD_LIBRARY_PATH", "").split(":")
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
    name = content.decode(errors="replace").removesuffix("\n")
    clean = name.removeprefix("\ufeff").strip()
    if not clean or not clean.isprintable() or "\ufffd" in clean or len(name) > _LONGEST_NAME:
        return broken(
            "holds junk instead of one library's name.", "Reinstall the driver, or remove the file."
        )
    if name != clean:
        import shlex

        flaw = "a byte order mark" if name[0] == "\ufeff" else "stray spaces or lines"
        flaw = "Windows line endings (CRLF)" if "\r" in name else flaw
        return broken(
            f"has {flaw}, so loaders ignore it.",
            f"Run: echo {shlex.quote(clean)} | sudo tee {shlex.quote(str(icd))}",
        )
    return _from_name(name, str(icd), search)


def _from_name(name: str, origin: str, search: list[str]) -> Registration:
    if path := libraries.resolve(name, search):
        return Registration(name, origin, path)
    removal = "remove that file" if "/" in origin else "take it out of that variable"
    return Registration(
        name,
        origin,
        problem=f"{origin} names {name}, which is not installed.",
        fix=f"Reinstall the driver, or {removal} if the driver is gone for good.",
    )
