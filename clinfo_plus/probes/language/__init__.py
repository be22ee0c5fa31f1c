"""Optional parts of the kernel language."""

from clinfo_plus.profile import features
from clinfo_plus.profile.declaration import Probe
from clinfo_plus.profile.kinds import Field, any_will_do, choice

GENERIC, COLLECTIVES = "language.generic_address_space", "language.group_collectives"
ASSEMBLY = "language.inline_assembly"
DIALECTS = ("ptx", "amdgcn")

PROBES = [
    Probe(
        "language",
        "testing language features",
        version=2,
        depth="quick",
        fields=[
            features.flag(GENERIC, "pointers that name no address space"),
            features.options(f"{GENERIC}_options", "such pointers"),
            features.flag(COLLECTIVES, "work_group_reduce_add and the other work-group functions"),
            features.options(f"{COLLECTIVES}_options", "the work-group functions"),
            Field(
                ASSEMBLY,
                any_will_do(choice(*DIALECTS)),
                "The assembly language that works in an asm statement; null if none does.",
                "It reaches instructions that no extension offers.",
            ),
        ],
    )
]
