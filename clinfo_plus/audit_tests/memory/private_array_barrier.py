"""A private array of 4 KiB does not survive a barrier in the largest allowed work-group."""

import numpy as np

from clinfo_plus.audit_tests.rig import Rig

REPORTED_IN = "https://github.com/pocl/pocl/issues/1525"
RULE = (
    "OpenCL 1.2, 5.7.3 and 5.8: a kernel can run in groups of CL_KERNEL_WORK_GROUP_SIZE, and a "
    "launch that lacks resources returns an error. A barrier leaves private memory as it was."
)
SOURCE = """
#define WORDS 1024

kernel void keep_array(global uint *out, global const uint *table, global const uint *picks)
{
    uint id = get_global_id(0), kept[WORDS];
    for (uint i = 0; i < WORDS; i++)
        kept[i] = table[i] + id;
    barrier(CLK_GLOBAL_MEM_FENCE);
    out[id] = kept[picks[id] % WORDS];
}
"""
WORDS = 1024


def run(rig: Rig) -> None:
    kernel = rig.kernel(rig.build(SOURCE), "keep_array")
    group = rig.group(kernel, 4) if rig.slow else rig.limit(kernel)
    table = rig.random.integers(2**31, size=WORDS, dtype=np.uint32)
    picks = rig.random.integers(WORDS, size=group, dtype=np.uint32)
    out = rig.output(group, np.uint32)
    rig.launch(kernel, (group,), (group,), out, rig.upload(table), rig.upload(picks))
    found, wanted = rig.read(out, np.uint32), table[picks] + np.arange(group)
    rig.expect(f"the word kept by work-item {{}} of {group}", found, wanted, index=picks)
