"""A union with an initializer does not build, or gets the wrong value."""

import numpy as np

from clinfo_plus.audit_tests.rig import Rig

REPORTED_IN = "https://github.com/intel/intel-graphics-compiler/issues/115"
RULE = (
    "C99 6.7.8 and 6.5.2.5, which OpenCL C adopts: an initializer sets the first member of a "
    "union, or the one that it names. Elements of that member which it leaves out are zero."
)
SOURCE = """
typedef union {
    uint words[3];
    struct { uint x, y, z; } named;
} Triple;

typedef union {
    ushort narrow;
    uint wide[2];
} Uneven;

Triple zeros(void)
{
    return (Triple){.words = {0, 0, 0}};
}

kernel void initialize(global uint *out, uint given, uint one)
{
    Triple zero = zeros(), partial = {{given, 5}}, named = {.named = {6, given, 7}};
    Uneven first[2] = {{8}, {9}}, second = {.wide = {10, 11}};
    out[0] = zero.words[one];
    out[1] = partial.words[one - 1];
    out[2] = partial.words[one + 1];
    out[3] = named.named.y;
    out[4] = first[one].narrow;
    out[5] = second.wide[one];
}
"""
GIVEN = 123456
WANTED = {
    "zero.words[1]": 0,
    "partial.words[0]": GIVEN,
    "partial.words[2]": 0,
    "named.named.y": GIVEN,
    "first[1].narrow": 9,
    "second.wide[1]": 11,
}


def run(rig: Rig) -> None:
    rig.require_version(1, 1)
    kernel, out = rig.kernel(rig.build(SOURCE), "initialize"), rig.output(len(WANTED), np.uint32)
    rig.launch(kernel, (1,), (1,), out, np.uint32(GIVEN), np.uint32(1))
    for (name, wanted), found in zip(WANTED.items(), rig.read(out, np.uint32), strict=True):
        rig.expect(name, found, wanted)
