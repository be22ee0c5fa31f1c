"""The SIMD width, without a clock.

Work-items that share an instruction stream cannot overtake each other. Each spins for a time that
grows with its id, then writes to local memory and reads from it. What it reads shows which others
wrote at the same moment. Two kernels do this in different ways, and each has a control.
"""

import contextlib
from pathlib import Path

import numpy as np

from clinfo_plus.device import faults, queries, verification
from clinfo_plus.device.bench import SPIN_FACTOR, Bench, Program, expect, spun
from clinfo_plus.device.session import Session
from clinfo_plus.probes.simd_width import KEY, NEIGHBOURS, SHARED_CELL, divergence, inference
from clinfo_plus.probes.simd_width.inference import Race, Samples
from clinfo_plus.profile.model import Check, Finding, Findings

SOURCE = Path(__file__).with_name("lockstep.cl")
GROUP = 256  # twice the widest known hardware
DELAYS = (1, 4, 16, 64)
REPEATS = 3


def race(bench: Bench, method: str, width: int | None = None) -> Race:
    """Run one of the kernels, asking the compiler for `width` if one is given."""
    name, apart = ("lockstep", 0) if method == SHARED_CELL else ("watch_neighbour", 1)
    kernel = bench.kernel(SOURCE, name, f"-DWIDTH={width}" if width else "")
    group = bench.group_for(kernel, min(GROUP, bench.limits.local_bytes // 4 - 1))
    ids, cells = np.arange(group), bench.local(4 * (group + 1))

    def launch(delay: int, apart: int) -> list[int]:
        seen, sums = bench.output(group), bench.output(group)
        bench.run(kernel, (group,), (group,), seen, sums, cells, SPIN_FACTOR, delay, apart)
        expect(bench.read(sums), spun(ids, ids * delay), f"the {name} kernel")
        return list(bench.read(seen).tolist())

    result = Race(
        method=method,
        launches=[],
        control=set(launch(1, 1 - apart)) == {group if method == SHARED_CELL else 1},
        sub_group=bench.sub_group_size(kernel, group),
        pairs=can_choose(bench) and not bench.on_cpu,
    )
    for delay in DELAYS:
        for _ in range(REPEATS):
            result["launches"].append({"delay": delay, "seen": launch(delay, apart)})
            # No spin can split runs of one, and an interpreter would take seconds to show that.
            if inference.from_race(result).value == 1:
                return result
    return result


def programs(session: Session) -> list[Program]:
    return [(SOURCE, ""), (divergence.SOURCE, "")]


def measure(session: Session) -> Samples:
    bench = session.bench
    samples = Samples(
        shared_cell=race(bench, SHARED_CELL),
        neighbours=race(bench, NEIGHBOURS),
        divergence=[],
        claimed=[bench.claims.width] if bench.claims.width else bench.claims.widths,
        preferred=session.value("simd.preferred_multiple"),
    )
    with contextlib.suppress(faults.ProbeError):
        samples["divergence"] = divergence.measure(session)
        if (
            inference.from_race(samples["shared_cell"]).value == 1
            and (inference.from_divergence(samples["divergence"]).value or 1) > 1
        ):
            # Before timings overrule the other experiments, they must repeat.
            samples["divergence"] += divergence.measure(session) + divergence.measure(session)
    return samples


def verify(session: Session) -> list[Check]:
    stated = session.value(KEY)

    def again() -> Findings:
        samples = measure(session)
        found = inference.infer(samples)[KEY]
        if stated == 1 and (denial := next(inference.against_one(samples), None)):
            found = Finding.measured(found.value or f"more ({denial})", "")
        elif stated and stated < (least := inference.least(samples)):
            found = Finding.measured(f"at least {least}", "")
        elif found.value == stated and not inference.is_corroborated(samples):
            found = Finding.unknown("only the kernel that found it could show it")
        return {KEY: found}

    return verification.remeasure(session, [KEY], again)


def can_choose(bench: Bench) -> bool:
    """Whether a kernel can ask for a width."""
    return queries.CHOICE_OF_WIDTH in bench.extensions
