"""The accuracy and speed of the common functions, and of their native forms."""

from collections.abc import Iterator

from clinfo_plus.profile.declaration import Probe
from clinfo_plus.profile.kinds import FEATURE, NUMBER, RATIO, Field, less_is_better, more_is_better

FUNCTIONS = ("rsqrt", "sqrt", "recip", "divide", "sin", "cos", "exp", "log")
METHOD = "comparison with doubles"


def fields(name: str) -> Iterator[Field]:
    form = {"recip": "1.0f / x", "divide": "x / y"}.get(name, name)
    yield Field(
        f"math.{name}.ulp",
        less_is_better(NUMBER),
        f"The worst error seen in {form} on floats.",
        "The evidence gives the range of arguments, and what denormals, zeros and infinities gave.",
        "ulp",
    )
    yield Field(
        f"math.{name}.conforms",
        FEATURE,
        f"Whether {form} stayed within the specification's limit.",
        "If false, do not base an error bound on that limit.",
    )
    yield Field(
        f"math.{name}.native_ulp",
        less_is_better(NUMBER),
        f"The worst error seen in native_{name}.",
        "Use the native form if this error is acceptable. Near a zero of the function, the "
        "absolute error in the evidence says more.",
        "ulp",
    )
    yield Field(
        f"math.{name}.native_speedup",
        more_is_better(RATIO),
        f"The time for a loop of {form} over that for one of native_{name}.",
        "If it is near 1, keep the ordinary form.",
        "times",
    )


PROBES = [
    Probe(
        f"math.{name}",
        f"checking {name}",
        version=1,
        depth="full",
        timed="some",
        fields=[*fields(name)],
        methods={
            METHOD: "A kernel's answers for a fixed set of arguments were compared with the "
            "host's, computed in doubles."
        },
    )
    for name in FUNCTIONS
]
