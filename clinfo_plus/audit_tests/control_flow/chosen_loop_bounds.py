"""A loop fails when ?: chooses its bounds from the local id and the group id."""

import numpy as np

from clinfo_plus.audit_tests.rig import Rig, poison

REPORTED_IN = "https://github.com/intel/llvm/issues/7877"
RULE = (
    "C99 6.8.5.3 and 6.5.15, which OpenCL C adopts: each work-item runs a for loop between the "
    "bounds that it computed itself."
)
SOURCE = """
/* The first group fills the start, two items each. One work-item of the second fills the rest. */
kernel void fill(global int *out, int width, int last)
{
    int id = get_local_id(0), part = get_group_id(0);
    if (width - width * part - id >= 0)
        for (int at = part == 0 && id == 0 ? 0 : 2 * (id + width * part) - 1;
             at <= (part == 1 && id == 0 ? last : 2 * id); at++)
            out[at] = at;
}
"""


def run(rig: Rig) -> None:
    kernel = rig.kernel(rig.build(SOURCE), "fill")
    width = min(5, rig.limit(kernel))
    count = 2 * width + 3
    out, wanted = rig.output(4 * count, np.int32), poison(4 * count, np.int32)
    wanted[:count] = np.arange(count)
    rig.launch(kernel, (2 * width,), (width,), out, np.int32(width), np.int32(count - 1))
    rig.expect("item {}", rig.read(out, np.int32), wanted)
