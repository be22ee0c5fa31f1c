"""A function that is not inlined does not return a vector of three."""

import numpy as np

from clinfo_plus.audit_tests.rig import Rig

REPORTED_IN = "piglit's test calls-workitem-id.cl, which Intel's CPU runtime fails."
RULE = (
    "C99 6.8.6.4, which OpenCL C adopts: a call has the value that its function returns. An "
    "attribute that a compiler may ignore does not change that."
)
SOURCE = """
__attribute__((noinline)) uint3 neighbours(global const uint *in)
{
    size_t i = get_global_id(0);
    return (uint3)(in[i], in[i + 1], in[i + 2]);
}

kernel void call_for_three(global const uint *in, global uint *out)
{
    size_t i = get_global_id(0);
    uint3 three = neighbours(in);
    out[3 * i] = three.x;
    out[3 * i + 1] = three.y;
    out[3 * i + 2] = three.z;
}
"""


def run(rig: Rig) -> None:
    kernel = rig.kernel(rig.build(SOURCE), "call_for_three")
    group = rig.group(kernel, 64)
    data, out = np.arange(group + 2, dtype=np.uint32), rig.output(3 * group, np.uint32)
    rig.launch(kernel, (group,), (group,), rig.upload(data), out)
    found = rig.read(out, np.uint32).reshape(group, 3)
    for lane, name in enumerate("xyz"):
        rig.expect(f"the {name} of work-item {{}}", found[:, lane], data[lane:][:group])
