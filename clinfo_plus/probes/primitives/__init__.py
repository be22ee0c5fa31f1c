"""The method that clinfo_plus.cl uses for each of its primitives."""

from clinfo_plus.profile.declaration import Probe
from clinfo_plus.profile.kinds import (
    RATIO,
    TEXT,
    Field,
    choice,
    more_is_better,
    ranked,
    requirement,
)

PORTABLE = "portable"
# Each primitive's methods, in order of preference among those that are about as fast.
METHODS = {
    "atomic_add_float": ("ptx", "amdgcn", "intel", "standard", PORTABLE),
    "atomic_add_double": ("ptx", "amdgcn", "standard", PORTABLE),
    "dot4": ("ptx", "amdgcn", "amdgcn_gfx11", "intel", "standard", PORTABLE),
    "group_sum": ("ptx", "amdgcn", "sub_groups", "standard", "serial", PORTABLE),
}
OPTIONS = "primitives.options"
METHOD = "method test"


def key(primitive: str, part: str = "method") -> str:
    return f"primitives.{primitive}.{part}"


PROBES = [
    Probe(
        "primitives.method",
        "testing the methods of clinfo_plus.cl",
        version=2,
        depth="quick",
        timed="some",
        needs=["fp64", "atomics", "sub_groups", "language", "svm"],
        fields=[
            *(
                Field(
                    key(name),
                    ranked(choice(*methods), lambda method: method != PORTABLE),
                    f"The method that clinfo_plus.cl uses for clp_{name}: the best one that works.",
                    "Build with the options from `clinfo-plus export options --stable`.",
                )
                for name, methods in METHODS.items()
            ),
            Field(
                OPTIONS,
                requirement(TEXT),
                "The build options that those methods need; null if they need none.",
                "The stable options include them.",
            ),
        ],
        methods={
            METHOD: "Every method that could work was built from the shipped file and checked, and "
            "the right ones were timed in turns. An atomic counts only if it is right on every "
            "kind of buffer."
        },
    ),
    Probe(
        "primitives.speedup",
        "timing the methods of clinfo_plus.cl",
        version=2,
        depth="full",
        timed="all",
        needs=["primitives.method"],
        fields=[
            Field(
                key(name, "speedup"),
                more_is_better(RATIO),
                f"The speed of clp_{name} with that method, over that with the portable one.",
                "It is the gain in a loop that does nothing else. A real kernel gains less.",
                "times",
            )
            for name in METHODS
        ],
    ),
]
