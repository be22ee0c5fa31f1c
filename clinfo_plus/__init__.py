"""Measured and validated facts about this machine's OpenCL devices.

    import clinfo_plus

    gpu = clinfo_plus.load().device("gpu")
    gpu.simd.group_size

Reading a profile loads neither pyopencl, numpy nor a driver.
"""

from clinfo_plus.api import Device, Profile, load
from clinfo_plus.errors import (
    DeviceError,
    Error,
    InputError,
    NoProfileError,
    NotFoundError,
    StaleProfileError,
)
from clinfo_plus.version import VERSION as __version__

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
    "load",
]
