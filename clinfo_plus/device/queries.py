"""What the driver says about a device. A query that fails costs only its own value."""

import glob
import os
import re
import uuid
from typing import Any, NamedTuple

import pyopencl as cl

from clinfo_plus.device import api
from clinfo_plus.profile.model import Entry

PCI_DEVICES = "/sys/bus/pci/devices"

_INFO = cl.device_info
_MAX_NUM_SUB_GROUPS = 0x105C
_NON_UNIFORM_WORK_GROUP_SUPPORT = 0x1065
_OPENCL_C_ALL_VERSIONS = 0x1066
_OPENCL_C_FEATURES = 0x106F
_SVM_CAPABILITIES = 0x1053
_UUID_KHR = 0x106A
_PCI_BUS_INFO_KHR = 0x410F
_WARP_SIZE_NV = 0x4003
_KERNEL_EXEC_TIMEOUT_NV = 0x4005
_PCI_BUS_ID_NV, _PCI_SLOT_ID_NV, _PCI_DOMAIN_ID_NV = 0x4008, 0x4009, 0x400A
_TOPOLOGY_AMD = 0x4037
_BOARD_NAME_AMD = 0x4038
_WAVEFRONT_WIDTH_AMD = 0x4043  # 0x4041, the "SIMD width", is something else
_LOCAL_MEM_BANKS_AMD = 0x4048
_SUB_GROUP_SIZES_INTEL = 0x4108

_NVIDIA = "cl_nv_device_attribute_query"
_AMD = "cl_amd_device_attribute_query"
CHOICE_OF_WIDTH = "cl_intel_required_subgroup_size"

_LONGEST_NAME = 256


class Claims(NamedTuple):
    """What the driver says about the things that we measure; None where it has none."""

    width: int | None
    widths: list[int]
    sub_groups: bool
    banks: int | None
    local_bytes: int | None
    partial: bool | None
    watchdog: bool | None
    features: list[str]  # of OpenCL C 3.0
    images: bool | None
    svm: int | None  # its capabilities, as bits


class Limits(NamedTuple):
    """What launches are planned by. Where the driver does not say, each has a safe default."""

    compute_units: int
    group_size: int
    group_sides: list[int]
    local_bytes: int
    global_bytes: int
    buffer_bytes: int
    alignment: int  # of a sub-buffer, in bytes
    cache_bytes: int
    cache_line: int
    unified_memory: bool
    dedicated_local_memory: bool
    embedded: bool
    vector_widths: dict[str, int]


def _ask(device: cl.Device, name: int) -> bytes:
    return api.query("clGetDeviceInfo", device.int_ptr, name=name)


def _text(device: cl.Device, name: int) -> str:
    return api.text(_ask(device, name))


def _numbers(device: cl.Device, name: int, layout: str) -> list[Any]:
    return api.numbers(_ask(device, name), layout)


def _number(device: cl.Device, name: int, layout: str = "I") -> int | None:
    return next(iter(_numbers(device, name, layout)), None)


def _flag(value: int | None) -> bool | None:
    return None if value is None else bool(value)


def extensions(device: cl.Device) -> list[str]:
    return sorted(set(_text(device, _INFO.EXTENSIONS).split()))


def claims(device: cl.Device) -> Claims:
    offered = extensions(device)

    def vendors(extension: str, name: int) -> int | None:
        """A vendor's query means something only with its extension."""
        return _number(device, name) if extension in offered else None

    return Claims(
        width=vendors(_NVIDIA, _WARP_SIZE_NV) or vendors(_AMD, _WAVEFRONT_WIDTH_AMD),
        widths=_numbers(device, _SUB_GROUP_SIZES_INTEL, "N") if CHOICE_OF_WIDTH in offered else [],
        sub_groups=bool(_number(device, _MAX_NUM_SUB_GROUPS)),
        banks=vendors(_AMD, _LOCAL_MEM_BANKS_AMD),
        local_bytes=_number(device, _INFO.LOCAL_MEM_SIZE, "Q"),
        partial=_flag(_number(device, _NON_UNIFORM_WORK_GROUP_SUPPORT)),
        watchdog=_flag(vendors(_NVIDIA, _KERNEL_EXEC_TIMEOUT_NV)),
        features=_features(device),
        images=_flag(_number(device, _INFO.IMAGE_SUPPORT)),
        svm=_number(device, _SVM_CAPABILITIES, "Q"),
    )


def limits(device: cl.Device) -> Limits:
    # Each kernel has a limit of its own too, and a launch that is refused is made smaller.
    group = _number(device, _INFO.MAX_WORK_GROUP_SIZE, "N") or 1 << 16
    local = _number(device, _INFO.LOCAL_MEM_SIZE, "Q")
    buffer = _number(device, _INFO.MAX_MEM_ALLOC_SIZE, "Q") or 32 << 20
    return Limits(
        # Drivers report up to 9999, and work is sized by trial anyway.
        compute_units=min(_number(device, _INFO.MAX_COMPUTE_UNITS) or 1, 1024),
        group_size=group,
        group_sides=_numbers(device, _INFO.MAX_WORK_ITEM_SIZES, "N") or [group] * 3,
        # Drivers keep a little for arguments.
        local_bytes=max((32 << 10 if local is None else local) - 128, 0),
        global_bytes=_number(device, _INFO.GLOBAL_MEM_SIZE, "Q") or 4 * buffer,
        buffer_bytes=buffer,
        alignment=(_number(device, _INFO.MEM_BASE_ADDR_ALIGN) or 32768) // 8,
        cache_bytes=_number(device, _INFO.GLOBAL_MEM_CACHE_SIZE, "Q") or 0,
        cache_line=min(max(_number(device, _INFO.GLOBAL_MEM_CACHELINE_SIZE) or 128, 64), 128),
        unified_memory=_number(device, _INFO.HOST_UNIFIED_MEMORY) != 0,
        dedicated_local_memory=_number(device, _INFO.LOCAL_MEM_TYPE)
        != cl.device_local_mem_type.GLOBAL,
        embedded="EMBEDDED" in _text(device, _INFO.PROFILE),
        vector_widths={
            "float": _number(device, _INFO.NATIVE_VECTOR_WIDTH_FLOAT) or 1,
            "double": _number(device, _INFO.NATIVE_VECTOR_WIDTH_DOUBLE) or 1,
            "half": _number(device, _INFO.NATIVE_VECTOR_WIDTH_HALF) or 1,
            "uint": _number(device, _INFO.NATIVE_VECTOR_WIDTH_INT) or 1,
        },
    )


def describe(device: cl.Device, position: int) -> Entry:
    """The device's identity and the driver's figures. The parent gives it an id."""
    return Entry(
        id="",
        name=_text(device, _INFO.NAME)[:_LONGEST_NAME] or "unnamed",
        type=type_of(device),
        vendor=_text(device, _INFO.VENDOR)[:_LONGEST_NAME],
        platform=_platform_text(device, cl.platform_info.NAME),
        driver_version=_text(device, _INFO.DRIVER_VERSION)[:_LONGEST_NAME],
        pci_address=_pci_address(device),
        uuid=_uuid(device),
        position=position,
        reported={key: value for key, value in _reported(device).items() if value is not None},
    )


def _platform_text(device: cl.Device, name: int) -> str:
    platform = _number(device, _INFO.PLATFORM, "P")
    answer = api.query("clGetPlatformInfo", platform, name=name) if platform else b""
    return api.text(answer)[:_LONGEST_NAME]


def _reported(device: cl.Device) -> dict[str, Any]:
    def sides(*names: int) -> list[int] | None:
        found = [side for name in names for side in _numbers(device, name, "N")]
        return found if len(found) >= len(names) and all(found) else None

    alignment = _number(device, _INFO.MEM_BASE_ADDR_ALIGN)
    board = _text(device, _BOARD_NAME_AMD) if _AMD in extensions(device) else ""
    return {
        "vendor_id": _number(device, _INFO.VENDOR_ID),
        "board_name": board[:_LONGEST_NAME] or None,
        "compute_units": _number(device, _INFO.MAX_COMPUTE_UNITS),
        "global_bytes": _number(device, _INFO.GLOBAL_MEM_SIZE, "Q"),
        "max_alloc_bytes": _number(device, _INFO.MAX_MEM_ALLOC_SIZE, "Q"),
        "max_group_size": _number(device, _INFO.MAX_WORK_GROUP_SIZE, "N"),
        "unified_memory": _flag(_number(device, _INFO.HOST_UNIFIED_MEMORY)),
        "compiler": _flag(_number(device, _INFO.COMPILER_AVAILABLE)),
        "opencl_c_versions": _language_versions(device),
        "extensions": extensions(device),
        "features": _features(device),
        "device_version": _text(device, _INFO.VERSION)[:_LONGEST_NAME] or None,
        "platform_version": _platform_text(device, cl.platform_info.VERSION) or None,
        "profile": _text(device, _INFO.PROFILE)[:_LONGEST_NAME] or None,
        "clock_mhz": _number(device, _INFO.MAX_CLOCK_FREQUENCY),
        "max_group_sides": sides(_INFO.MAX_WORK_ITEM_SIZES),
        "address_bits": _number(device, _INFO.ADDRESS_BITS),
        "little_endian": _flag(_number(device, _INFO.ENDIAN_LITTLE)),
        "error_correction": _flag(_number(device, _INFO.ERROR_CORRECTION_SUPPORT)),
        "alignment_bytes": alignment and alignment // 8,
        "local_bytes": _number(device, _INFO.LOCAL_MEM_SIZE, "Q"),
        "constant_bytes": _number(device, _INFO.MAX_CONSTANT_BUFFER_SIZE, "Q"),
        "argument_bytes": _number(device, _INFO.MAX_PARAMETER_SIZE, "N"),
        "cache_bytes": _number(device, _INFO.GLOBAL_MEM_CACHE_SIZE, "Q"),
        "cache_line_bytes": _number(device, _INFO.GLOBAL_MEM_CACHELINE_SIZE),
        "float_vector_width": _number(device, _INFO.NATIVE_VECTOR_WIDTH_FLOAT),
        "images": _flag(_number(device, _INFO.IMAGE_SUPPORT)),
        "max_image_2d": sides(_INFO.IMAGE2D_MAX_WIDTH, _INFO.IMAGE2D_MAX_HEIGHT),
        "max_image_3d": sides(
            _INFO.IMAGE3D_MAX_WIDTH, _INFO.IMAGE3D_MAX_HEIGHT, _INFO.IMAGE3D_MAX_DEPTH
        ),
        "timer_resolution_ns": _number(device, _INFO.PROFILING_TIMER_RESOLUTION, "N"),
    }


def answers(device: cl.Device) -> bool:
    """Whether the driver says anything at all about a device that it lists."""
    return any(_ask(device, name) for name in (_INFO.TYPE, _INFO.NAME, _INFO.MAX_COMPUTE_UNITS))


def type_of(device: cl.Device) -> str:
    # Oclgrind sets every bit, and it runs on the CPU.
    kinds = {"cpu": cl.device_type.CPU, "gpu": cl.device_type.GPU}
    kinds["accelerator"] = cl.device_type.ACCELERATOR
    bits = _number(device, _INFO.TYPE, "Q") or 0
    return next((name for name, bit in kinds.items() if bits & bit), "custom")


def _language_versions(device: cl.Device) -> list[str]:
    packed = _numbers(device, _OPENCL_C_ALL_VERSIONS, "I64x")
    versions = {f"{version >> 22}.{version >> 12 & 0x3FF}" for version in packed}
    stated = re.findall(r"OpenCL C (\d+\.\d+)", _text(device, _INFO.OPENCL_C_VERSION))
    return sorted(versions.union(stated))


def _features(device: cl.Device) -> list[str]:
    return sorted(map(api.text, _numbers(device, _OPENCL_C_FEATURES, "4x64s")))


def _uuid(device: cl.Device) -> str | None:
    raw = _ask(device, _UUID_KHR) if "cl_khr_device_uuid" in extensions(device) else b""
    return str(uuid.UUID(bytes=raw)) if len(raw) == 16 and any(raw) else None


def _pci_address(device: cl.Device) -> str | None:
    offered, address = extensions(device), []
    if "cl_khr_pci_bus_info" in offered:
        address = _numbers(device, _PCI_BUS_INFO_KHR, "4I")[:4]
    if not address and _NVIDIA in offered:
        bus, slot = _number(device, _PCI_BUS_ID_NV), _number(device, _PCI_SLOT_ID_NV)
        if bus is not None and slot is not None:
            domain = _number(device, _PCI_DOMAIN_ID_NV)
            if domain is None:
                return in_any_domain(bus, slot >> 3, slot & 7)
            address = [domain, bus, slot >> 3, slot & 7]
    if not address and _AMD in offered:
        topology = _numbers(device, _TOPOLOGY_AMD, "I17x3B")
        return in_any_domain(*topology[1:4]) if topology[:1] == [1] else None
    # Address zero is the host bridge's: a driver that gives it has none to give.
    return "{:04x}:{:02x}:{:02x}.{:x}".format(*address) if any(address) else None


def in_any_domain(bus: int, slot: int, function: int) -> str | None:
    """The whole address, for a query that leaves out the PCI domain, if only one domain has it."""
    found = glob.glob(f"{PCI_DEVICES}/*:{bus:02x}:{slot:02x}.{function:x}")
    return os.path.basename(found[0]) if len(found) == 1 and any((bus, slot, function)) else None
