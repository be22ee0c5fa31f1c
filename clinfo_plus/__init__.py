"""Measured and validated facts about this machine's OpenCL devices.

    import clinfo_plus

    gpu = clinfo_plus.load().device("gpu")
    gpu.simd.group_size

A program that must also run where there is no profile calls clinfo_plus.for_device(queue).
Reading a profile loads neither pyopencl, numpy nor a driver.
"""

from typing import TYPE_CHECKING, Any

from clinfo_plus.errors import (
    DeviceError,
    Error,
    InputError,
    NoProfileError,
    NotFoundError,
    StaleProfileError,
)
from clinfo_plus.version import VERSION as __version__

if TYPE_CHECKING:
    from clinfo_plus.api.profile import Device, Profile, for_device, include_dir, load
else:
    # The command line imports this package too, and has no use for the API.
    def __getattr__(name: str) -> Any:
        if name in __all__:
            from clinfo_plus.api import profile

            return getattr(profile, name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})


__all__ = [
    "Device",
    "DeviceError",
    "Error",
    "InputError",
    "NoProfileError",
    "NotFoundError",
    "Profile",
    "StaleProfileError",
    "__version__",
    "for_device",
    "include_dir",
    "load",
]
