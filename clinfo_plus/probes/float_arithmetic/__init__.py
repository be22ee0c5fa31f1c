"""Two choices that the specification leaves to the driver: contraction, and denormals."""

from clinfo_plus.profile.declaration import Probe
from clinfo_plus.profile.kinds import FEATURE, Field, any_will_do, choice

CONTRACTION, DENORMALS = "math.contraction", "math.denormals"
CANCELLATION, UNDERFLOW = "cancellation", "underflow"

PROBES = [
    Probe(
        "float_arithmetic",
        "checking contraction and denormals",
        version=1,
        depth="full",
        fields=[
            Field(
                CONTRACTION,
                any_will_do(choice("none", "expression", "any")),
                "Where the compiler fuses a float multiply and add by default: nowhere, only "
                "within an expression, or also across statements.",
                "Fusing changes the last bits of a result. To forbid it, write "
                "#pragma OPENCL FP_CONTRACT OFF. To require it, call fma.",
            ),
            Field(
                DENORMALS,
                FEATURE,
                "Whether float sums and products keep denormals by default.",
                "If false, a value below FLT_MIN may become zero, so x - y can be 0 for unequal "
                "x and y.",
            ),
        ],
        methods={
            CANCELLATION: "A kernel computed a * b + c in one expression and in two statements, "
            "on numbers whose result shows whether the product was rounded. A third form, which "
            "no compiler can fuse, was the control.",
            UNDERFLOW: "A kernel added and multiplied numbers with denormal operands or results. "
            "The same operations on normal numbers were the control.",
        },
    )
]
