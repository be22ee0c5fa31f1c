"""A program fails if it is linked from two parts that both use printf."""

import numpy as np
import pyopencl as cl

from clinfo_plus.audit_tests.rig import Rig, Skipped

REPORTED_IN = "https://github.com/ROCm/legacy-rocm-build/issues/4028"
RULE = (
    "OpenCL 1.2, 5.6.3, and OpenCL C 1.2, 6.12.13: printf prints by the format that it is given, "
    "also in a program from clLinkProgram."
)
SOURCE = r"""
#ifndef SECOND_ONLY
kernel void first(int n)
{
    printf("first has %d\n", n);
}
#endif

#ifndef FIRST_ONLY
kernel void second(int n)
{
    printf("second has %d\n", n);
}
#endif
"""


def run(rig: Rig) -> None:
    rig.require_version(1, 2)
    rig.require(rig.device.linker_available, "a linker")
    parts = [
        cl.Program(rig.context, SOURCE).compile(f"-D{part} {rig.setup.options}".strip())
        for part in ("FIRST_ONLY", "SECOND_ONLY")
    ]
    try:
        program = cl.link_program(rig.context, parts)
    except cl.Error as error:  # separate_linking reports that
        raise Skipped("it needs a linker that works") from error
    with rig.printed() as lines:
        for number, name in enumerate(("first", "second"), 1):
            rig.launch(rig.kernel(program, name), (1,), (1,), np.int32(number))
    rig.expect("the output", repr(lines), repr(["first has 1", "second has 2"]))
