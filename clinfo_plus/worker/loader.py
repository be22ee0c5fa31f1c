"""A working process that lists devices as a C program does, through the system's loader.

It imports neither pyopencl, which may have a loader of its own, nor numpy, whose libraries could
hide a conflict or cause one.
"""

import ctypes
import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from clinfo_plus.host import vendors
from clinfo_plus.profile.model import Entry
from clinfo_plus.profile.protocol import Fault, Result
from clinfo_plus.worker import life
from clinfo_plus.worker.pipes import Pipes

_PLATFORM_NAME, _DEVICE_NAME, _ALL_TYPES, _CUSTOM = 0x0902, 0x102B, 0xFFFFFFFF, 1 << 4
_MOST, _LONGEST_NAME = 1024, 256


def serve(pipes: Pipes, scratch: Path) -> None:
    """Without settings in the one request, the loader finds the drivers by itself."""
    start = pipes.receive()
    if start.journal:
        life.hold(start.journal)
    if settings := pipes.exchange(Result()).settings:
        _show_only(settings, scratch)
    try:
        loader = ctypes.CDLL(start.library, os.RTLD_LAZY | os.RTLD_GLOBAL)
        result = Result(devices=[*_devices(loader)])
    except (OSError, AttributeError) as error:
        result = Result(fault=Fault("unsupported", f"the loader cannot be used: {error}"))
    pipes.exchange(result)


def _show_only(settings: Mapping[str, list[str]], scratch: Path) -> None:
    """Each driver is registered as it really is, since not every loader reads the variable."""
    vendors.show_only(settings["in_files"], scratch)
    if settings["in_variable"]:
        os.environ["OCL_ICD_FILENAMES"] = ":".join(settings["in_variable"])


def _devices(loader: ctypes.CDLL) -> Iterator[Entry]:
    """Each has only its name and its platform's."""
    for platform in _handles(loader.clGetPlatformIDs):
        kinds = map(ctypes.c_uint64, (_ALL_TYPES, _CUSTOM))
        found = (_handles(loader.clGetDeviceIDs, ctypes.c_void_p(platform), k) for k in kinds)
        for device in dict.fromkeys(handle for handles in found for handle in handles):
            name = _text(loader.clGetDeviceInfo, device, _DEVICE_NAME) or "unnamed"
            owner = _text(loader.clGetPlatformInfo, platform, _PLATFORM_NAME)
            yield Entry("", name, "custom", platform=owner)


def _handles(function: Any, *arguments: Any) -> list[int]:
    handles, count = (ctypes.c_void_p * _MOST)(), ctypes.c_uint()
    failed = function(*arguments, _MOST, handles, ctypes.byref(count))
    return [] if failed else [handle for handle in handles[: count.value] if handle]


def _text(function: Any, handle: int, name: int) -> str:
    answer = ctypes.create_string_buffer(1 << 16)
    function(ctypes.c_void_p(handle), name, ctypes.c_size_t(len(answer)), answer, None)
    return answer.value.decode(errors="replace").strip()[:_LONGEST_NAME]
