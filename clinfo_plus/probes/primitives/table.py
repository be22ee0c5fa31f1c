"""The primitives of clinfo_plus.cl, and their methods. A test holds the header to this table."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

# What every method but the standard's built-ins is written in.
OLD_LANGUAGE = "-cl-std=CL1.2"


class Method(NamedTuple):
    name: str
    kind: Literal["instruction", "built-in", "plain"]
    # Where it is worth a build. Whether a chip has an instruction is for the header to say.
    target: Literal["ptx", "amdgcn", "intel", "cpu", "any"]
    # For a built-in that another probe tries, the keys that say whether it works, and how.
    feature: tuple[str, str] | None = None


class Primitive(NamedTuple):
    loop: str  # its class in loops.py
    needs: Sequence[str]  # the keys that must be true
    atomic: bool
    methods: Sequence[Method]  # in order of preference among those that are about as fast

    def method(self, name: str) -> Method | None:
        return next((method for method in self.methods if method.name == name), None)


PORTABLE = Method("portable", "plain", "any")
_PTX = Method("ptx", "instruction", "ptx")
_AMDGCN = Method("amdgcn", "instruction", "amdgcn")
_INTEL = Method("intel", "instruction", "intel")
_C11 = Method("standard", "built-in", "any", ("atomics.c11", "atomics.c11_options"))
_SUB_GROUPS = "sub_groups.supported", "sub_groups.options"
_COLLECTIVES = "language.group_collectives", "language.group_collectives_options"

PRIMITIVES = {
    "atomic_add_float": Primitive(
        loop="AddFloat",
        needs=["atomics.int32"],
        atomic=True,
        methods=[_PTX, _AMDGCN, _INTEL, _C11, PORTABLE],
    ),
    "atomic_add_double": Primitive(
        loop="AddDouble",
        needs=["atomics.int64", "fp64.supported"],
        atomic=True,
        methods=[_PTX, _AMDGCN, _C11, PORTABLE],
    ),
    "dot4": Primitive(
        loop="Dot4",
        needs=[],
        atomic=False,
        methods=[
            _PTX,
            _AMDGCN,
            Method("amdgcn_gfx11", "instruction", "amdgcn"),
            _INTEL,
            Method("standard", "built-in", "any"),
            PORTABLE,
        ],
    ),
    "group_sum": Primitive(
        loop="GroupSum",
        needs=[],
        atomic=False,
        methods=[
            _PTX,
            _AMDGCN,
            # If it ties in the groups that are timed, it is the faster in smaller ones.
            Method("serial", "plain", "cpu"),
            Method("sub_groups", "built-in", "any", _SUB_GROUPS),
            Method("standard", "built-in", "any", _COLLECTIVES),
            PORTABLE,
        ],
    ),
}
