"""A work-item function gives a wrong answer for a dimension that is known only at run time."""

import numpy as np

from clinfo_plus.audit_tests.rig import Rig

REPORTED_IN = "piglit's test global-offset.cl, which Mesa 22.3 fails."
RULE = (
    "OpenCL C 1.2, 6.12.1: for a dimension that the range does not have, the sizes and the number "
    "of groups are 1, and the ids and the offset are 0."
)
SOURCE = """
kernel void ask_about(global uint *out, uint d)
{
    if (get_global_id(0) != get_global_offset(0) + get_global_size(0) - 1)
        return;
    out[0] = get_global_offset(d);
    out[1] = get_global_id(d);
    out[2] = get_local_id(d);
    out[3] = get_group_id(d);
    out[4] = get_global_size(d);
    out[5] = get_local_size(d);
    out[6] = get_num_groups(d);
}
"""
NAMES = "global_offset global_id local_id group_id global_size local_size num_groups"
OFFSET, GROUPS = 9, 3


def run(rig: Rig) -> None:
    rig.require_version(1, 1)
    kernel = rig.kernel(rig.build(SOURCE), "ask_about")
    group = rig.group(kernel, 4)
    items = GROUPS * group
    last = OFFSET, OFFSET + items - 1, group - 1, GROUPS - 1, items, group, GROUPS
    for dimension in (0, 1, 2, 3, 4, 2**32 - 1):
        out = rig.output(len(last), np.uint32)
        rig.launch(kernel, (items,), (group,), out, np.uint32(dimension), offset=(OFFSET,))
        wanted = (0, 0, 0, 0, 1, 1, 1) if dimension else last
        for name, found, right in zip(NAMES.split(), rig.read(out, np.uint32), wanted, strict=True):
            rig.expect(f"get_{name}({dimension}) in a range of one dimension", found, right)
