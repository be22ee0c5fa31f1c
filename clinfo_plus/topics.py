"""The types of a device's attributes, for editors and type checkers.

`make generate` writes this file.
None means that there is no value; `Device.evidence` says why.
"""

import builtins
from typing import Any

from clinfo_plus.attributes import Topic as Topic


class Simd(Topic):
    group_size: int | None
    group_sizes: list[int] | None
    preferred_multiple: int | None


class LocalMemoryPadding(Topic):
    float: int | None
    double: int | None
    float4: int | None


class LocalMemoryConflictSlowdown(Topic):
    float: builtins.float | None
    double: builtins.float | None
    float4: builtins.float | None


class LocalMemory(Topic):
    banks: int | None
    bank_bytes: int | None
    bytes: int | None
    padding: LocalMemoryPadding
    conflict_slowdown: LocalMemoryConflictSlowdown


class Fp64(Topic):
    supported: bool | None
    extension: str | None


class Launch(Topic):
    awkward_slowdown: builtins.float | None
    partial: bool | None
    partial_options: str | None
    max_group_size: int | None
    latency_us: builtins.float | None
    best_shape: list[int] | None
    watchdog: bool | None


class Memory(Topic):
    caches: list[dict[str, Any]] | None
    latency_ns: builtins.float | None
    copy_gbps: builtins.float | None
    read_gbps: builtins.float | None
    upload_gbps: builtins.float | None
    download_gbps: builtins.float | None


class MathRsqrt(Topic):
    ulp: builtins.float | None
    conforms: bool | None
    native_ulp: builtins.float | None
    native_speedup: builtins.float | None


class MathSqrt(Topic):
    ulp: builtins.float | None
    conforms: bool | None
    native_ulp: builtins.float | None
    native_speedup: builtins.float | None


class MathRecip(Topic):
    ulp: builtins.float | None
    conforms: bool | None
    native_ulp: builtins.float | None
    native_speedup: builtins.float | None


class MathDivide(Topic):
    ulp: builtins.float | None
    conforms: bool | None
    native_ulp: builtins.float | None
    native_speedup: builtins.float | None


class MathSin(Topic):
    ulp: builtins.float | None
    conforms: bool | None
    native_ulp: builtins.float | None
    native_speedup: builtins.float | None


class MathCos(Topic):
    ulp: builtins.float | None
    conforms: bool | None
    native_ulp: builtins.float | None
    native_speedup: builtins.float | None


class MathExp(Topic):
    ulp: builtins.float | None
    conforms: bool | None
    native_ulp: builtins.float | None
    native_speedup: builtins.float | None


class MathLog(Topic):
    ulp: builtins.float | None
    conforms: bool | None
    native_ulp: builtins.float | None
    native_speedup: builtins.float | None


class Math(Topic):
    fma_fused: bool | None
    rsqrt: MathRsqrt
    sqrt: MathSqrt
    recip: MathRecip
    divide: MathDivide
    sin: MathSin
    cos: MathCos
    exp: MathExp
    log: MathLog


class Compute(Topic):
    fp32_gflops: builtins.float | None
    fp64_gflops: builtins.float | None


class Reduction(Topic):
    gbps: builtins.float | None
    group_size: int | None
    vector: int | None
    per_item: int | None


class TransposeDouble(Topic):
    gbps: builtins.float | None
    kernel: str | None
    tile_rows: int | None
    tile_columns: int | None
    group_size: int | None
    vector: int | None
    padding: int | None


class Transpose(Topic):
    gbps: builtins.float | None
    kernel: str | None
    tile_rows: int | None
    tile_columns: int | None
    group_size: int | None
    vector: int | None
    padding: int | None
    double: TransposeDouble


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


class Topics(Topic):
    simd: Simd
    local_memory: LocalMemory
    fp64: Fp64
    launch: Launch
    memory: Memory
    math: Math
    compute: Compute
    reduction: Reduction
    transpose: Transpose
    id: str
    name: str
    vendor: str
    type: str
    platform: str
    driver_version: str
    pci_address: str | None
    uuid: str | None
    driver: str
    position: int
    status: str
    reason: str | None
    depth: str | None
    reported: Reported
    selftest: Selftest


Padding = LocalMemoryPadding
ConflictSlowdown = LocalMemoryConflictSlowdown
Function = MathSin
Transposes = Transpose
