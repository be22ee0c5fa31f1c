"""The table of measured values. Reading, showing, exporting and the schema all come from it."""

from collections.abc import Iterator
from typing import NamedTuple

from clinfo_plus.profile.kinds import CACHES, COUNT, FLAG, NUMBER, SIZE, SIZES, TEXT, Kind, choice


class Field(NamedTuple):
    key: str
    kind: Kind
    meaning: str
    use: str = ""
    unit: str = ""
    required: bool = False


_QUICK = (
    Field(
        "simd.group_size",
        SIZE,
        "Work-items that were seen to advance together.",
        "Make group sizes a multiple of it, and keep branches uniform across that many "
        "neighbours. It is never leave to drop a barrier: OpenCL promises no lockstep, and "
        "Intel's compilers pick a width for each kernel.",
        "work-items",
    ),
    Field(
        "simd.group_sizes",
        SIZES,
        "Every width that ran, where a kernel can ask for one; otherwise the one width.",
        "Where there are several, ask for one with the attribute intel_reqd_sub_group_size.",
        "work-items",
    ),
    Field(
        "simd.preferred_multiple",
        SIZE,
        "The driver's advice for group sizes, which need not be the SIMD width.",
        "Round group sizes to it. Do not take it for a lockstep width.",
        "work-items",
    ),
    Field(
        "local_memory.bytes",
        COUNT,
        "The local memory that one group may use, as the driver reports it.",
        "Keep all of a kernel's local arrays within it.",
        "bytes",
    ),
    Field(
        "local_memory.banks",
        SIZE,
        "The number of local memory banks; null where no bank pattern shows, as on CPUs.",
        "Pad a tile's rows so that their length shares no factor with it.",
    ),
    Field(
        "local_memory.bank_bytes",
        SIZE,
        "The width of one local memory bank.",
        "Pad a tile's rows by one element, or by this many bytes if that is more.",
        "bytes",
    ),
    Field(
        "fp64.supported",
        FLAG,
        "Whether double arithmetic ran and was right.",
        "Choose between a kernel's float and double forms with it.",
    ),
    Field(
        "fp64.extension",
        choice("cl_khr_fp64", "cl_amd_fp64"),
        "The extension that enables doubles.",
        "Name it in #pragma OPENCL EXTENSION ... : enable.",
    ),
    Field(
        "launch.partial",
        FLAG,
        "Whether a launch whose last group is smaller ran and was right.",
        "If false, round the global size up to whole groups and let the extra work-items idle.",
    ),
    Field(
        "launch.partial_options",
        TEXT,
        "The build options that a partial launch needs; null if it needs none or cannot be made.",
        "Add them to the options of clBuildProgram.",
    ),
    Field(
        "launch.awkward_slowdown",
        NUMBER,
        "The time for 1048573 work-items over that for 1048576, the group size left to the driver.",
        "If it is well above 1, choose the group size yourself and pad the global size.",
        "times",
    ),
    Field(
        "launch.max_group_size",
        SIZE,
        "The largest group that the self-test's kernels may use and that ran clean.",
        "Launch no larger group. A kernel that needs many registers may have a lower limit.",
        "work-items",
    ),
)


def _tile(element: str) -> Iterator[Field]:
    yield Field(
        f"local_memory.padding.{element}",
        COUNT,
        f"The least padding of each row that frees a 32×32 tile of {element} from bank conflicts.",
        f"Declare the tile as {element} tile[32][32 + padding].",
        "elements",
    )
    yield Field(
        f"local_memory.conflict_slowdown.{element}",
        NUMBER,
        f"The time to read a column of an unpadded tile of {element}, over that for a row.",
        "If it is well above 1, pad tiles that are read by columns.",
        "times",
    )


def _function(name: str) -> Iterator[Field]:
    form = {"recip": "1.0f / x", "divide": "x / y"}.get(name, name)
    yield Field(
        f"math.{name}.ulp",
        NUMBER,
        f"The worst error seen in {form} on floats.",
        "The evidence gives the range, and the fate of denormals, zeros and infinities.",
        "ulp",
    )
    yield Field(
        f"math.{name}.conforms",
        FLAG,
        f"Whether {form} stayed within the specification's limit.",
        "If false, do not rest a bound on that limit.",
    )
    yield Field(
        f"math.{name}.native_ulp",
        NUMBER,
        f"The worst error seen in native_{name}.",
        "Use the native form if your kernel can bear this. Near a zero of the function, the "
        "absolute error in the evidence says more.",
        "ulp",
    )
    yield Field(
        f"math.{name}.native_speedup",
        NUMBER,
        f"The time for a loop of {form} over that for one of native_{name}.",
        "If it is near 1, keep the ordinary form.",
        "times",
    )


def _transpose(topic: str, elements: str) -> Iterator[Field]:
    use = "Start your own transpose from these settings."
    yield Field(f"{topic}.gbps", NUMBER, f"The best transpose of {elements}.", _CEILING, "GB/s")
    yield Field(
        f"{topic}.kernel",
        choice("tiled", "shuffled"),
        "Its kernel: through a tile in local memory, or by shuffles in vector registers.",
        use,
    )
    yield Field(f"{topic}.tile_rows", SIZE, "The rows that a group turns at a time.", use)
    yield Field(f"{topic}.tile_columns", SIZE, "The columns that a group turns at a time.", use)
    yield Field(f"{topic}.group_size", SIZE, "Its group size.", use, "work-items")
    yield Field(f"{topic}.vector", SIZE, "The width of its loads and stores.", use, "elements")
    yield Field(f"{topic}.padding", COUNT, "The padding of its tile's rows.", use, "elements")


_CEILING = "Hold your own kernel's rate against it, to see what is left to gain."
_PINNED = "Allocate host memory with CL_MEM_ALLOC_HOST_PTR to reach it."
_REDUCING = "Start your own reduction from these settings."

_FULL = (
    *(field for element in ("float", "double", "float4") for field in _tile(element)),
    Field(
        "launch.best_shape",
        SIZES,
        "The width and height of the quickest 2-D group for access in row order; of equals, the "
        "widest.",
        "Use it as the group size of element-wise 2-D kernels.",
        "work-items",
    ),
    Field(
        "launch.latency_us",
        NUMBER,
        "The usual time from queueing a trivial kernel until the host sees it end.",
        "Give each launch that you wait for much more work than this.",
        "microseconds",
    ),
    Field(
        "launch.watchdog",
        FLAG,
        "Whether the driver says that a watchdog limits a kernel's run time.",
        "Unless it is false, keep each launch well under a second.",
    ),
    *(
        field
        for name in ("rsqrt", "sqrt", "recip", "divide", "sin", "cos", "exp", "log")
        for field in _function(name)
    ),
    Field(
        "math.fma_fused",
        FLAG,
        "Whether fma on doubles rounds only once, as the specification requires.",
        "If false, do not use fma to recover the error of a product.",
    ),
    Field("memory.copy_gbps", NUMBER, "A kernel's copy within global memory.", _CEILING, "GB/s"),
    Field("memory.read_gbps", NUMBER, "A kernel's read of global memory.", _CEILING, "GB/s"),
    Field("memory.upload_gbps", NUMBER, "Bytes sent from pinned host memory.", _PINNED, "GB/s"),
    Field("memory.download_gbps", NUMBER, "Bytes fetched to pinned host memory.", _PINNED, "GB/s"),
    Field(
        "memory.caches",
        CACHES,
        "The levels of cache that clearly show to one work-item, nearest first.",
        "Size the blocks of data that a kernel reuses to fit one.",
    ),
    Field(
        "memory.latency_ns",
        NUMBER,
        "The time for a load that misses every cache.",
        "Keep enough loads in flight to cover it: this times the read rate, in bytes.",
        "nanoseconds",
    ),
    Field("compute.fp32_gflops", NUMBER, "Peak multiply-adds on floats.", _CEILING, "GFLOPS"),
    Field("compute.fp64_gflops", NUMBER, "Peak multiply-adds on doubles.", _CEILING, "GFLOPS"),
    *_transpose("transpose", "floats"),
    *_transpose("transpose.double", "doubles"),
    Field("reduction.gbps", NUMBER, "The best sum of floats to one number.", _CEILING, "GB/s"),
    Field("reduction.group_size", SIZE, "Its group size.", _REDUCING, "work-items"),
    Field("reduction.vector", SIZE, "The width of its loads.", _REDUCING, "elements"),
    Field("reduction.per_item", SIZE, "The loads that each work-item makes.", _REDUCING),
)

_TOPICS = (
    "simd",
    "local_memory",
    "fp64",
    "launch",
    "math",
    "memory",
    "compute",
    "transpose",
    "reduction",
)

VALUES = {
    field.key: field
    for field in sorted(_QUICK + _FULL, key=lambda f: _TOPICS.index(f.key.partition(".")[0]))
}
