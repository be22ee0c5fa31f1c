"""The SIMD width, without a clock.

Work-items that share an instruction stream cannot overtake each other. Each spins for a time
that grows with its id, writes the id to one local cell and reads the cell back. Those that
advance together all read the same id, one of their own, so runs of equal answers are the SIMD
groups. Too short a spin lets separate groups meet at the cell, so a width counts only if a
longer spin leaves it unchanged.
"""

import itertools
from collections.abc import Sequence
from typing import TypedDict

import numpy as np

from clinfo_plus.device import faults
from clinfo_plus.device.bench import SPIN_FACTOR, Bench, expect, spun
from clinfo_plus.device.session import Session
from clinfo_plus.profile.model import Finding
from clinfo_plus.profile.protocol import Outcome

METHOD = "lockstep"
GROUP = 256  # twice the widest known hardware
DELAYS = (1, 4, 16, 64)
REPEATS = 3


class Sample(TypedDict):
    delay: int
    seen: list[int]  # by local id


def measure(bench: Bench, width: int | None = None) -> list[Sample]:
    """Run the experiment, asking the compiler for `width` if one is given."""
    kernel = bench.kernel("probes/lockstep.cl", "lockstep", f"-DWIDTH={width}" if width else "")
    group = bench.group_for(kernel, GROUP)
    ids = np.arange(group)
    samples: list[Sample] = []
    for delay in DELAYS:
        for _ in range(REPEATS):
            seen, sums = bench.output(group), bench.output(group)
            bench.run(kernel, (group,), (group,), seen, sums, SPIN_FACTOR, delay)
            expect(bench.read(sums), spun(ids, ids * delay), "the lockstep kernel")
            samples.append({"delay": delay, "seen": bench.read(seen).tolist()})
            # No spin can split runs of one, and an interpreter would take seconds to show that.
            if infer(samples).value == 1:
                return samples
    return samples


def run_length(seen: Sequence[int]) -> int | None:
    """The length of the runs, if they are equal and each saw one of its own members."""
    runs = [(answer, len(list(run))) for answer, run in itertools.groupby(seen)]
    length = runs[0][1]
    regular = all(size == length and answer // length == n for n, (answer, size) in enumerate(runs))
    return length if regular else None


def infer(samples: Sequence[Sample]) -> Finding:
    longest = sorted({sample["delay"] for sample in samples})[-2:]
    lengths = {run_length(sample["seen"]) for sample in samples if sample["delay"] in longest}
    if None in lengths:
        return Finding.unknown("work-items advanced in runs of unequal length")
    if len(longest) < 2 or len(lengths) > 1:
        return Finding.unknown("the runs of work-items changed with the length of the spin")
    if (width := lengths.pop()) == len(samples[0]["seen"]):
        reason = f"the whole group of {width} advanced together, so it may be wider"
        return Finding.unknown(reason, at_least=width)
    return Finding.measured(width, METHOD)


def width(session: Session) -> Outcome:
    samples = measure(session.bench)
    claim = session.bench.claims.width or session.value("simd.preferred_multiple")
    return Outcome({"simd.group_size": infer(samples).noting(reported=claim)}, samples=samples)


def widths(session: Session) -> Outcome:
    """Where a kernel can ask for a width, ask for each and see whether it gets it."""
    bench = session.bench
    if not can_choose(bench):
        only = session.entry.finding("simd.group_size")
        return Outcome({"simd.group_sizes": as_list(only)})
    # Some drivers list the extension and no sizes.
    offered = sorted(set(bench.claims.widths))[:8] or [8, 16, 32]
    ran = [size for size in offered if _runs_at(bench, size)]
    finding = Finding.measured(ran, METHOD) if ran else Finding.unknown("no requested width ran")
    return Outcome({"simd.group_sizes": finding.noting(reported=bench.claims.widths or None)})


def can_choose(bench: Bench) -> bool:
    return "cl_intel_required_subgroup_size" in bench.extensions


def as_list(finding: Finding) -> Finding:
    return finding._replace(value=finding.value and [finding.value], details={})


def _runs_at(bench: Bench, size: int) -> bool:
    try:
        return bool(infer(measure(bench, size)).value == size)
    except faults.StepError:
        return False
