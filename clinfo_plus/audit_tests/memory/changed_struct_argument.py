"""A kernel's change to a struct argument does not work, or is seen by other work-items."""

import numpy as np

from clinfo_plus.audit_tests.rig import Rig

REPORTED_IN = "No report is known. This test found the fault in PoCL 3.1 and 7.1."
RULE = (
    "OpenCL C 1.2, 6.5 and 6.5.4: the arguments of a kernel are in private memory, so each "
    "work-item has a copy of its own."
)
SOURCE = """
typedef struct { uint words[8]; } Counters;

kernel void count(global uint *out, global const uint *picks, Counters counters)
{
    uint id = get_global_id(0);
    counters.words[id % 8] += 1;
    out[id] = counters.words[picks[id] % 8];
}
"""
WORDS, ITEMS = 8, 32


def run(rig: Rig) -> None:
    kernel, out = rig.kernel(rig.build(SOURCE), "count"), rig.output(ITEMS, np.uint32)
    counters, ids = 100 * np.arange(1, WORDS + 1, dtype=np.uint32), np.arange(ITEMS)
    picks = rig.random.integers(WORDS, size=ITEMS, dtype=np.uint32)
    group = rig.group(kernel, ITEMS)
    rig.launch(kernel, (ITEMS,), (group,), out, rig.upload(picks), counters.tobytes())
    found, wanted = rig.read(out, np.uint32), counters[picks] + (picks == ids % WORDS)
    rig.expect("the word read by work-item {}", found, wanted, changed=ids % WORDS, read=picks)
