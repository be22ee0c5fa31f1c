"""What the driver says about a device.

Queries go to clGetDeviceInfo directly: pyopencl knows few vendors' queries, and raises on a name
that is not UTF-8.
"""

import ctypes
import functools
import re
import struct
import uuid
from typing import Any, NamedTuple

import pyopencl as cl

from clinfo_plus.profile.model import Entry

_INFO = cl.device_info
_OPENCL_C_ALL_VERSIONS = 0x1066
_UUID_KHR = 0x106A
_PCI_BUS_INFO_KHR = 0x410F
_WARP_SIZE_NV = 0x4003
KERNEL_EXEC_TIMEOUT_NV = 0x4005
_PCI_BUS_ID_NV, _PCI_SLOT_ID_NV, _PCI_DOMAIN_ID_NV = 0x4008, 0x4009, 0x400A
_TOPOLOGY_AMD = 0x4037
_WAVEFRONT_WIDTH_AMD = 0x4043  # 0x4041, the "SIMD width", is something else
_LOCAL_MEM_BANKS_AMD = 0x4048
_SUB_GROUP_SIZES_INTEL = 0x4108
_NON_UNIFORM_WORK_GROUP_SUPPORT = 0x1065

NVIDIA = "cl_nv_device_attribute_query"
AMD = "cl_amd_device_attribute_query"

_LONGEST_ANSWER = 1 << 16
_LONGEST_NAME = 256


class Claims(NamedTuple):
    """The driver's word on the things that we measure; None where it has none."""

    width: int | None
    widths: list[int]
    banks: int | None
    partial: bool | None


@functools.cache
def _loader() -> ctypes.CDLL:
    # Looking in pyopencl's own module finds whichever loader it was linked with.
    return ctypes.CDLL(cl._cl.__file__)


def _ask(handle: cl.Device | cl.Platform, query: int) -> bytes:
    is_device = isinstance(handle, cl.Device)
    function = _loader().clGetDeviceInfo if is_device else _loader().clGetPlatformInfo
    pointer, size = ctypes.c_void_p(handle.int_ptr), ctypes.c_size_t()
    if function(pointer, query, ctypes.c_size_t(), None, ctypes.byref(size)):
        return b""
    answer = ctypes.create_string_buffer(min(size.value, _LONGEST_ANSWER))
    failed = function(pointer, query, ctypes.c_size_t(len(answer)), answer, None)
    return b"" if failed else answer.raw


def _text(handle: cl.Device | cl.Platform, query: int) -> str:
    return _ask(handle, query).partition(b"\0")[0].decode(errors="replace").strip()


def _name(handle: cl.Device | cl.Platform, query: int) -> str:
    return _text(handle, query)[:_LONGEST_NAME]


def _unpack(device: cl.Device, query: int, layout: str) -> list[Any]:
    answer = _ask(device, query)
    whole = len(answer) - len(answer) % struct.calcsize(layout)
    return [field for item in struct.iter_unpack(layout, answer[:whole]) for field in item]


def number(device: cl.Device, query: int, extension: str | None = None) -> int | None:
    """A 32-bit answer. A vendor's query means something only with its extension."""
    if extension and extension not in extensions(device):
        return None
    return next(iter(_unpack(device, query, "I")), None)


def extensions(device: cl.Device) -> list[str]:
    return sorted(set(_text(device, _INFO.EXTENSIONS).split()))


def claims(device: cl.Device) -> Claims:
    can_choose = "cl_intel_required_subgroup_size" in extensions(device)
    partial = number(device, _NON_UNIFORM_WORK_GROUP_SUPPORT)
    return Claims(
        width=number(device, _WARP_SIZE_NV, NVIDIA) or number(device, _WAVEFRONT_WIDTH_AMD, AMD),
        widths=_unpack(device, _SUB_GROUP_SIZES_INTEL, "N") if can_choose else [],
        banks=number(device, _LOCAL_MEM_BANKS_AMD, AMD),
        partial=None if partial is None else bool(partial),
    )


def describe(device: cl.Device, position: int) -> Entry:
    """The device's identity and the driver's figures. The parent gives it an id."""
    return Entry(
        id="",
        name=_name(device, _INFO.NAME) or "unnamed",
        type=_type(device.type),
        vendor=_name(device, _INFO.VENDOR),
        platform=_name(device.platform, cl.platform_info.NAME),
        driver_version=_name(device, _INFO.DRIVER_VERSION),
        pci_address=_pci_address(device),
        uuid=_uuid(device),
        position=position,
        reported={
            "vendor_id": number(device, _INFO.VENDOR_ID) or 0,
            "compute_units": device.max_compute_units,
            "global_bytes": device.global_mem_size,
            "max_alloc_bytes": device.max_mem_alloc_size,
            "max_group_size": device.max_work_group_size,
            "unified_memory": bool(number(device, _INFO.HOST_UNIFIED_MEMORY)),
            "compiler": number(device, _INFO.COMPILER_AVAILABLE) != 0,
            "opencl_c_versions": _language_versions(device),
            "extensions": extensions(device),
        },
    )


def _type(bits: int) -> str:
    # Oclgrind sets every bit, and it runs on the CPU.
    kinds = {"cpu": cl.device_type.CPU, "gpu": cl.device_type.GPU}
    kinds["accelerator"] = cl.device_type.ACCELERATOR
    return next((name for name, bit in kinds.items() if bits & bit), "custom")


def _language_versions(device: cl.Device) -> list[str]:
    packed = _unpack(device, _OPENCL_C_ALL_VERSIONS, "I64x")
    versions = {f"{version >> 22}.{version >> 12 & 0x3FF}" for version in packed}
    stated = re.findall(r"OpenCL C (\d+\.\d+)", _text(device, _INFO.OPENCL_C_VERSION))
    return sorted(versions.union(stated))


def _uuid(device: cl.Device) -> str | None:
    raw = _ask(device, _UUID_KHR) if "cl_khr_device_uuid" in extensions(device) else b""
    return str(uuid.UUID(bytes=raw)) if len(raw) == 16 and any(raw) else None


def _pci_address(device: cl.Device) -> str | None:
    offered, address = extensions(device), []
    if "cl_khr_pci_bus_info" in offered:
        address = _unpack(device, _PCI_BUS_INFO_KHR, "4I")[:4]
    if not address and NVIDIA in offered:
        bus, slot = number(device, _PCI_BUS_ID_NV), number(device, _PCI_SLOT_ID_NV)
        if bus is not None and slot is not None:
            address = [number(device, _PCI_DOMAIN_ID_NV) or 0, bus, slot >> 3, slot & 7]
    if not address and AMD in offered:
        topology = _unpack(device, _TOPOLOGY_AMD, "I17x3B")
        address = [0, *topology[1:4]] if topology[:1] == [1] else []
    # Address zero is the host bridge's: a driver that gives it has none to give.
    return "{:04x}:{:02x}:{:02x}.{:x}".format(*address) if any(address) else None
