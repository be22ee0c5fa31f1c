"""A function that takes and returns structs by value does not work."""

import numpy as np

from clinfo_plus.audit_tests.rig import Rig

REPORTED_IN = "https://github.com/ddemidov/vexcl/issues/219"
RULE = (
    "C99 6.5.2.2 and 6.8.6.4, which OpenCL C adopts: a function gets copies of its arguments, and "
    "its caller gets the value that it returns, also if these are structs."
)
SOURCE = """
typedef struct { float x, y; } Point;
typedef struct { Point corner; uint marks[3]; } Shape;

Point mirror(Point p)
{
    Point mirrored = {p.y, p.x};
    return mirrored;
}

Shape blend(Shape a, Shape b, uint which)
{
    a.corner = mirror(b.corner);
    a.marks[which] = b.marks[0];
    b.marks[0] = 0;  // the caller must not see this
    return a;
}

kernel void blend_twice(global uint *out, global const uint *in)
{
    size_t id = get_global_id(0);
    in += id * 5;
    out += id * 5;
    Shape s = {{(float)in[0], (float)in[1]}, {in[2], in[3], in[4]}};
    Shape t = {{s.corner.x + 1, s.corner.y + 2}, {in[2] + 3, 0, 0}};
    s = blend(s, t, id % 3);
    s = blend(t, s, (id + 1) % 3);  // the result replaces an argument
    out[0] = (uint)s.corner.x;
    out[1] = (uint)s.corner.y;
    for (uint i = 0; i < 3; i++)
        out[2 + i] = s.marks[i];
}
"""
NAMES = ("corner.x", "corner.y", "marks[0]", "marks[1]", "marks[2]")
ITEMS = 16


def run(rig: Rig) -> None:
    kernel = rig.kernel(rig.build(SOURCE), "blend_twice")
    shapes = rig.random.integers(1, 2**20, size=(ITEMS, 5), dtype=np.uint32)
    out = rig.output(shapes.size, np.uint32)
    rig.launch(kernel, (ITEMS,), (rig.group(kernel, ITEMS),), out, rig.upload(shapes))
    found = rig.read(out, np.uint32).reshape(shapes.shape)
    for item, (x, y, mark, _, _) in enumerate(shapes.tolist()):
        marks = [mark + 3, 0, 0]
        marks[(item + 1) % 3] = mark if item % 3 else mark + 3
        wanted = [x + 1, y + 2, *marks]
        rig.expect(f"the result of work-item {item}", found[item], wanted, member=NAMES)
