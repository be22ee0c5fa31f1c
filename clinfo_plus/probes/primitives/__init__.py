"""The method that clinfo_plus.cl uses for each of its primitives."""

from collections.abc import Iterator

from clinfo_plus.probes.primitives.table import PORTABLE, PRIMITIVES
from clinfo_plus.profile.declaration import Probe
from clinfo_plus.profile.kinds import RATIO, Field, choice, more_is_better, ranked, requirement

OPTIONS = "primitives.options"
NEWER_LANGUAGES = "-cl-std=CL2.0", "-cl-std=CL3.0"
METHOD = "method test"


def key(primitive: str, part: str = "method") -> str:
    return f"primitives.{primitive}.{part}"


def _choices() -> Iterator[Field]:
    use = "Build with the options from `clinfo-plus export options --minimal`."
    for name, primitive in PRIMITIVES.items():
        methods = choice(*(method.name for method in primitive.methods))
        yield Field(
            key(name),
            ranked(methods, lambda method: method != PORTABLE.name),
            f"The method that clinfo_plus.cl uses for clp_{name}: the best one that works.",
            use,
        )
        yield Field(
            key(name, "fallback"),
            requirement(methods),
            f"The best method for clp_{name} in OpenCL C 1.2; null if no method needs options.",
            f"It stands in for a built-in where a program's language is older than {OPTIONS}.",
        )
    yield Field(
        OPTIONS,
        requirement(choice(*NEWER_LANGUAGES)),
        "The build options that those methods need; null if they need none.",
        "The stable options include them. With the minimal ones, add them if your kernels allow.",
    )


PROBES = [
    Probe(
        "primitives.method",
        "testing the methods of clinfo_plus.cl",
        version=4,
        depth="quick",
        timed="some",
        needs=["fp64", "atomics", "sub_groups", "language", "svm"],
        fields=[*_choices()],
        methods={
            METHOD: "Every method that could work was built from the shipped file and checked, and "
            "the right ones were timed in turns. An atomic counts only if it is right on every "
            "kind of buffer, and a sum only if it is accurate."
        },
    ),
    Probe(
        "primitives.speedup",
        "timing the methods of clinfo_plus.cl",
        version=4,
        depth="full",
        timed="all",
        needs=["primitives.method"],
        fields=[
            Field(
                key(name, "speedup"),
                more_is_better(RATIO),
                f"The speed of clp_{name} with that method, over that with the portable one.",
                "The portable one is at least as fast as the usual hand-written code. This is the "
                "gain in a loop that does nothing else, and a real kernel gains less.",
                "times",
            )
            for name in PRIMITIVES
        ],
    ),
]
