"""The order of a word's bytes in global memory."""

from clinfo_plus.profile.declaration import Probe
from clinfo_plus.profile.kinds import Field, choice

KEY, METHOD = "memory.byte_order", "stored word"

PROBES = [
    Probe(
        "byte_order",
        "storing a word",
        version=1,
        depth="quick",
        fields=[Field(KEY, choice("little", "big"), "Which end of a word comes first.")],
        methods={METHOD: "A kernel stored a word, and the host read its bytes."},
    )
]
