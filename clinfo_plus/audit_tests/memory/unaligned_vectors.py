"""Vector loads and stores go wrong at odd offsets in local or constant memory."""

import numpy as np
import pyopencl as cl

from clinfo_plus.audit_tests.rig import Rig

REPORTED_IN = "https://github.com/google/clspv/issues/232"
RULE = (
    "OpenCL C 1.2, 6.12.7: the address of vloadn and vstoren has to be aligned for one element, "
    "not for the vector."
)
SOURCE = """
#define ROW 17

kernel void pass_rows(global uint *firsts, global uint16 *rests, constant uint *in,
                      local uint *shared)
{
    size_t id = get_global_id(0), own = get_local_id(0);
    constant uint *from = in + id * ROW;
    local uint *to = shared + own * ROW;
    vstore8(vload8(0, from), 0, to);
    vstore4(vload4(2, from), 2, to);
    vstore3(vload3(4, from), 4, to);
    vstore2(vload2(0, from + 15), 0, to + 15);
    barrier(CLK_LOCAL_MEM_FENCE);

    local const uint *next = shared + (own + 1) % get_local_size(0) * ROW;
    firsts[id] = next[0];
    rests[id] = vload16(0, next + 1);
}
"""
ROW, ITEMS = 17, 8  # rows of an odd length start at every alignment


def run(rig: Rig) -> None:
    rig.require_version(1, 1)
    kernel = rig.kernel(rig.build(SOURCE), "pass_rows")
    group = rig.group(kernel, ITEMS)
    rows = rig.random.integers(2**32, size=(ITEMS // group, group, ROW), dtype=np.uint32)
    outs = rig.output(ITEMS, np.uint32), rig.output(ITEMS * (ROW - 1), np.uint32)
    rig.launch(kernel, (ITEMS,), (group,), *outs, rig.upload(rows), cl.LocalMemory(rows[0].nbytes))
    found = np.hstack([rig.read(out, np.uint32).reshape(ITEMS, -1) for out in outs]).ravel()
    wanted = np.roll(rows, -1, axis=1).ravel()
    rig.expect(f"word {{}}, in rows of {ROW},", found, wanted)
