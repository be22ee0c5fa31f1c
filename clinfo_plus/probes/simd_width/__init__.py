"""The SIMD width: how many work-items advance together."""

from typing import Any

from clinfo_plus.profile.declaration import Plot, Probe, relative_times
from clinfo_plus.profile.kinds import SIZE, Field, any_will_do

KEY = "simd.group_size"
SHARED_CELL, NEIGHBOURS, DIVERGENCE = "lockstep", "neighbour watch", "divergence timing"


def _ids_read(samples: Any) -> Plot:
    seen = samples["shared_cell"]["launches"][-1]["seen"][:128]
    ids = range(len(seen))
    title = "The id that each work-item read back"
    return Plot(title, "local id", [*map(str, ids)], "id read", seen, ids)


def _branch_cost(samples: Any) -> Plot:
    sweep, title = samples["divergence"][0], "The cost of a branch, by its width"
    return relative_times(title, "work-items in a branch", sweep["blocks"], sweep["seconds"])


PROBES = [
    Probe(
        "simd_width",
        "finding the SIMD width",
        version=1,
        depth="quick",
        needs=["group_limit"],
        fields=[
            Field(
                KEY,
                any_will_do(SIZE),
                "The SIMD width: how many work-items were seen to advance together. NVIDIA calls "
                "them a warp, and AMD a wavefront.",
                "Make work-group sizes a multiple of it, and keep branches uniform across that "
                "many neighbours. Never remove a barrier because of this value: OpenCL promises no "
                "lockstep, and Intel's compilers pick a width for each kernel.",
                "work-items",
            )
        ],
        methods={
            SHARED_CELL: "Each work-item spun for a time that grew with its id, wrote the id to "
            "one local cell and read the cell back. Runs of equal answers are the SIMD groups.",
            NEIGHBOURS: "Each work-item spun for a time that grew with its id, set a local cell "
            "and looked whether the next work-item had set its own. Only in the same SIMD group "
            "had it.",
            DIVERGENCE: "Blocks of work-items took turns between two equal loops. Blocks narrower "
            "than the width take twice as long.",
        },
        plots=[_ids_read, _branch_cost],
    )
]
