"""The SIMD width, without a clock.

Work-items that share an instruction stream cannot overtake each other. Each spins for a time that
grows with its id, then writes to local memory and reads from it. What it reads shows which others
wrote at the same moment. Two kernels do this in different ways, and each has a control.
"""

import contextlib

import numpy as np

from clinfo_plus.device import faults, queries
from clinfo_plus.device.bench import SPIN_FACTOR, Bench, expect, spun
from clinfo_plus.device.probes import divergence, width_model
from clinfo_plus.device.probes.width_model import KEY, NEIGHBOURS, SHARED_CELL, Race, Samples
from clinfo_plus.device.session import Session
from clinfo_plus.profile.model import Finding
from clinfo_plus.profile.protocol import Outcome

GROUP = 256  # twice the widest known hardware
DELAYS = (1, 4, 16, 64)
REPEATS = 3


def race(bench: Bench, method: str, width: int | None = None) -> Race:
    """Run one of the kernels, asking the compiler for `width` if one is given."""
    name, apart = ("lockstep", 0) if method == SHARED_CELL else ("watch_neighbour", 1)
    kernel = bench.kernel("probes/lockstep.cl", name, f"-DWIDTH={width}" if width else "")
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
            if width_model.from_race(result).value == 1:
                return result
    return result


def measure(session: Session) -> Samples:
    bench = session.bench
    samples = Samples(
        shared_cell=race(bench, SHARED_CELL),
        neighbours=race(bench, NEIGHBOURS),
        divergence=[],
        claimed=[bench.claims.width] if bench.claims.width else bench.claims.widths,
        preferred=session.value("simd.preferred_multiple"),
    )
    with contextlib.suppress(faults.StepError):
        samples["divergence"] = divergence.measure(session)
        if (
            width_model.from_race(samples["shared_cell"]).value == 1
            and (width_model.from_divergence(samples["divergence"]).value or 1) > 1
        ):
            # Before timings overrule the other experiments, they must repeat.
            samples["divergence"] += divergence.measure(session) + divergence.measure(session)
    return samples


def width(session: Session) -> Outcome:
    samples = measure(session)
    return Outcome({KEY: width_model.infer(samples)}, samples=samples)


def widths(session: Session) -> Outcome:
    """Where a kernel can ask for a width, ask for each and see whether it gets it."""
    bench = session.bench
    if not can_choose(bench):
        return Outcome({"simd.group_sizes": as_list(session.entry.finding(KEY))})
    ran = runnable(bench, SHARED_CELL)
    finding = (
        Finding.measured(ran, SHARED_CELL) if ran else Finding.unknown("no requested width ran")
    )
    return Outcome({"simd.group_sizes": finding.noting(reported=bench.claims.widths or None)})


def runnable(bench: Bench, method: str) -> list[int]:
    # Some drivers list the extension and no sizes.
    offered = sorted(set(bench.claims.widths))[:8] or [8, 16, 32]
    return [size for size in offered if _runs_at(bench, method, size)]


def can_choose(bench: Bench) -> bool:
    return queries.CHOICE_OF_WIDTH in bench.extensions


def as_list(finding: Finding) -> Finding:
    return finding._replace(value=finding.value and [finding.value], details={})


def _runs_at(bench: Bench, method: str, size: int) -> bool:
    try:
        return bool(width_model.from_race(race(bench, method, size)).value == size)
    except faults.StepError:
        return False
