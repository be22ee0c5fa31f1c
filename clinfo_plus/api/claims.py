"""An entry from the driver's word, for a device that has no current and valid one."""

from collections.abc import Sequence
from typing import Any

import pyopencl as cl

from clinfo_plus.device import queries
from clinfo_plus.profile import catalog
from clinfo_plus.profile.model import UNVERIFIED, Entry, Finding

_UNKNOWN = Finding.unknown("only a probe can tell, and the device has no current, valid entry")
_LIMITS = ("launch.max_group_size", "local_memory.bytes", "max_group_sides", "compute_units")


def entry_for(devices: Sequence[cl.Device]) -> Entry:
    """Of several devices, it has the lowest limits and what holds for all."""
    entries = [queries.describe(device, 0) for device in devices]
    values = _common([_values(*pair) for pair in zip(devices, entries, strict=True)])
    findings = dict.fromkeys(catalog.VALUES, _UNKNOWN)
    findings |= {key: Finding.reported(value) for key, value in values.items()}
    first, *others = entries
    if others:
        # If one is a GPU, that is the type. Its launch sizes suit a CPU too.
        first = Entry("", f"{len(entries)} devices", max(e.type for e in entries))
    reported = _common([dict(entry.reported) for entry in entries])
    return first._replace(status=UNVERIFIED, findings=findings, reported=reported)


def _values(device: cl.Device, entry: Entry) -> dict[str, Any]:
    """A feature that may need a -cl-std is left out, since no query says which."""
    claims, listed = queries.claims(device), entry.reported["extensions"]

    def with_extension(flag: str, key: str) -> dict[str, Any]:
        name = next((name for name in catalog.VALUES[key].kind.choices if name in listed), None)
        return {flag: bool(name), key: name}

    figures = {
        "simd.group_size": claims.width,
        "simd.group_sizes": claims.widths or None,
        "local_memory.banks": claims.banks or None,
        "local_memory.bytes": claims.local_bytes,
        "launch.max_group_size": entry.reported.get("max_group_size") or None,
        "launch.watchdog": claims.watchdog,
        "images.supported": claims.images,
    }
    return {
        **{key: value for key, value in figures.items() if value is not None},
        **with_extension("fp64.supported", "fp64.extension"),
        **with_extension("fp16.arithmetic", "fp16.extension"),
        **with_extension("atomics.int64", "atomics.int64_extension"),
        "atomics.int32": "cl_khr_global_int32_base_atomics" in listed,
    }


def _common(each: Sequence[dict[str, Any]]) -> dict[str, Any]:
    common = {}
    for key in (key for key in each[0] if all(key in values for values in each)):
        found = [values[key] for values in each]
        if key in _LIMITS:
            lists = isinstance(found[0], list)
            common[key] = [*map(min, zip(*found, strict=False))] if lists else min(found)
        elif all(value == found[0] for value in found):
            common[key] = found[0]
    return common
