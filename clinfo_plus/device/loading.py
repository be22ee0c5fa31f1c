"""Loading one driver alone, and learning which libraries it brings."""

import ctypes
import os
import re
import shutil
import subprocess

import pyopencl as cl

from clinfo_plus.device import faults

_DEVICE_TYPES = cl.device_type.ALL, cl.device_type.CUSTOM
_PLATFORM_NOT_FOUND = -1001
_ENTRY = "clIcdGetPlatformIDsKHR"


def separate_caches(key: str) -> str:
    """Keep the driver from serving code that it compiled under other settings.

    `key` is a digest of those settings. Most caches go by the source and the options, so the
    result is an option to add to every build. Mesa's also goes by the optimized code, in which no
    option shows, so it gets a directory for each key.
    """
    caches = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    directory = f"{os.environ.get('MESA_SHADER_CACHE_DIR') or caches}/clinfo-plus-mesa-{key}"
    os.environ["MESA_SHADER_CACHE_DIR"] = os.environ["MESA_GLSL_CACHE_DIR"] = directory
    return f"-DSETTINGS_{key}"


def devices(library: str) -> list[cl.Device]:
    """The driver's devices, in its own order."""
    try:
        platforms = cl.get_platforms()
    except cl.Error as error:
        if faults.code_of(error) != _PLATFORM_NOT_FOUND:
            raise
        platforms = []
    if not platforms:
        _explain_absence(library)
    found = [d for p in platforms for kind in _DEVICE_TYPES for d in _devices_of(p, kind)]
    return list({device.int_ptr: device for device in found}.values())


def _devices_of(platform: cl.Platform, kind: int) -> list[cl.Device]:
    try:
        return list(platform.get_devices(kind))
    except cl.Error as error:
        # ALL leaves out custom devices, and drivers older than OpenCL 1.2 refuse to be asked.
        if kind == cl.device_type.ALL and faults.code_of(error) != cl.status_code.DEVICE_NOT_FOUND:
            raise
        return []


def _explain_absence(library: str) -> None:
    """Loaders drop a broken driver without a word. A sound one may just have no hardware."""
    try:
        driver = ctypes.CDLL(library, os.RTLD_LAZY)
    except OSError as error:
        raise faults.ProbeError(f"it cannot be loaded: {error}") from None
    if not hasattr(driver, "clGetExtensionFunctionAddress"):
        raise faults.ProbeError("it is a library, but no OpenCL driver")
    driver.clGetExtensionFunctionAddress.restype = ctypes.c_void_p
    if not (driver.clGetExtensionFunctionAddress(_ENTRY.encode()) or hasattr(driver, _ENTRY)):
        raise faults.ProbeError(f"it lacks {_ENTRY}, so no loader can use it as a driver")


def linked_libraries(library: str) -> list[str]:
    """The libraries that `library` needs, found without running it. Missing ones by bare name."""
    if not (ldd := shutil.which("ldd", path=os.defpath)):
        return []
    listing = subprocess.run([ldd, library], capture_output=True, check=False).stdout
    needs = re.findall(r"(\S+) => (?:not found|(/.*) \(0x)", os.fsdecode(listing))
    return [path or name for name, path in needs]


class _LoadedObject(ctypes.Structure):
    _fields_ = (("address", ctypes.c_void_p), ("name", ctypes.c_char_p))


_Visitor = ctypes.CFUNCTYPE(
    ctypes.c_int, ctypes.POINTER(_LoadedObject), ctypes.c_size_t, ctypes.c_void_p
)


def loaded_libraries() -> set[str]:
    """The libraries now in this process, by the names that they were opened under.

    Those are the symbolic links, which an upgrade points elsewhere; /proc has only their targets.
    Compiled kernels, which some drivers load in the same way, are not named lib*.
    """
    names = []

    def collect(loaded: "ctypes._Pointer[_LoadedObject]", _size: int, _data: int) -> int:
        names.append(os.fsdecode(loaded.contents.name or b""))
        return 0

    ctypes.CDLL(None).dl_iterate_phdr(_Visitor(collect), None)
    return {
        os.path.abspath(name)
        for name in names
        if os.path.basename(name).startswith(("lib", "pipe_")) and os.path.isfile(name)
    }
