"""A program that is compiled in parts and then linked does not work."""

import numpy as np
import pyopencl as cl

from clinfo_plus.audit_tests.rig import Rig

REPORTED_IN = "https://github.com/pocl/pocl/pull/2082"
RULE = (
    "OpenCL 1.2, 5.6.3, and OpenCL C 1.2, 6.8: clLinkProgram joins compiled programs. They share "
    "their extern functions, and each keeps its static ones."
)
SOURCE = """
uint scale(uint x);

// Without options this is one whole program. Each of the two parts leaves out one half.
#ifdef CALLER_ONLY
static uint bias(void) { return 200; }
#else
static uint bias(void) { return 10; }

uint scale(uint x)
{
    return x * 3 + bias();
}
#endif

#ifndef CALLEE_ONLY
kernel void call_across(global uint *out)
{
    uint id = get_global_id(0);
    out[id] = scale(id) + bias();
}
#endif
"""
ITEMS = 16


def run(rig: Rig) -> None:
    rig.require_version(1, 2)
    rig.require(rig.device.linker_available, "a linker")
    parts = [
        cl.Program(rig.context, SOURCE).compile(f"-D{part} {rig.setup.options}".strip())
        for part in ("CALLER_ONLY", "CALLEE_ONLY")
    ]
    kernel = rig.kernel(cl.link_program(rig.context, parts), "call_across")
    out, ids = rig.output(ITEMS, np.uint32), np.arange(ITEMS)
    rig.launch(kernel, (ITEMS,), (rig.group(kernel, ITEMS),), out)
    wanted = ids * 3 + 10 + 200
    rig.expect("the result of work-item {}", rig.read(out, np.uint32), wanted)
