"""A device's values as attributes: `simd.group_size` is `device.simd.group_size`.

Values come from the table of fields. The annotations here are for editors and type checkers, and
a test holds them to that table. None means that there is no value; `Device.evidence` says why.
"""

import builtins
from typing import TYPE_CHECKING, Any

from clinfo_plus.profile import query
from clinfo_plus.profile.model import Entry


class Topic:
    def __init__(self, entry: Entry, prefix: str) -> None:
        vars(self).update(_entry=entry, _prefix=prefix)

    def _get(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        entry, key = vars(self)["_entry"], vars(self)["_prefix"] + name
        if key in query.KEYS:
            return query.lookup(query.trusted(entry), key)
        if any(known.startswith(f"{key}.") for known in query.KEYS):
            return Topic(entry, f"{key}.")
        raise AttributeError(f"a device has no {key}")

    def __dir__(self) -> list[str]:
        prefix = vars(self)["_prefix"]
        inside = (key.removeprefix(prefix) for key in query.KEYS if key.startswith(prefix))
        return sorted({*super().__dir__(), *(key.partition(".")[0] for key in inside)})

    # Hidden from type checkers, so that they catch a misspelt name.
    if not TYPE_CHECKING:
        __getattr__ = _get

        def __setattr__(self, name: str, value: object) -> None:
            raise AttributeError("a profile is read-only")


class Simd(Topic):
    group_size: int | None
    group_sizes: list[int] | None
    preferred_multiple: int | None


class Padding(Topic):
    float: int | None
    double: int | None
    float4: int | None


class ConflictSlowdown(Topic):
    float: builtins.float | None
    double: builtins.float | None
    float4: builtins.float | None


class LocalMemory(Topic):
    padding: Padding
    conflict_slowdown: ConflictSlowdown
    bytes: int | None
    banks: int | None
    bank_bytes: int | None


class Fp64(Topic):
    supported: bool | None
    extension: str | None


class Launch(Topic):
    partial: bool | None
    partial_options: str | None
    awkward_slowdown: float | None
    max_group_size: int | None
    best_shape: list[int] | None
    latency_us: float | None
    watchdog: bool | None


class Function(Topic):
    ulp: float | None
    conforms: bool | None
    native_ulp: float | None
    native_speedup: float | None


class Math(Topic):
    rsqrt: Function
    sqrt: Function
    recip: Function
    divide: Function
    sin: Function
    cos: Function
    exp: Function
    log: Function
    fma_fused: bool | None


class Memory(Topic):
    copy_gbps: float | None
    read_gbps: float | None
    upload_gbps: float | None
    download_gbps: float | None
    caches: list[dict[str, float]] | None
    latency_ns: float | None


class Compute(Topic):
    fp32_gflops: float | None
    fp64_gflops: float | None


class Transpose(Topic):
    gbps: float | None
    kernel: str | None
    tile_rows: int | None
    tile_columns: int | None
    group_size: int | None
    vector: int | None
    padding: int | None


class Transposes(Transpose):
    double: Transpose


class Reduction(Topic):
    gbps: float | None
    group_size: int | None
    vector: int | None
    per_item: int | None


class Reported(Topic):
    vendor_id: int | None
    compute_units: int | None
    global_bytes: int | None
    max_alloc_bytes: int | None
    max_group_size: int | None
    unified_memory: bool | None
    compiler: bool | None
    opencl_c_versions: list[str] | None
    extensions: list[str] | None


class Selftest(Topic):
    passed: bool | None
    checks: int | None
    at: str | None
