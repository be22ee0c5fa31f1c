"""The table of measured values. Reading, showing, exporting and the schema all come from it."""

from typing import NamedTuple

from clinfo_plus.profile.kinds import COUNT, FLAG, NUMBER, SIZE, SIZES, TEXT, Kind, choice


class Field(NamedTuple):
    key: str
    kind: Kind
    meaning: str
    use: str = ""
    unit: str = ""
    required: bool = False


_VALUES = (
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

VALUES = {field.key: field for field in _VALUES}
