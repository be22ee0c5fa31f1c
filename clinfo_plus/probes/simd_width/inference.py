"""From what the work-items saw, and from every other witness, to the SIMD width."""

import itertools
from collections.abc import Iterator, Sequence
from typing import TypedDict

from clinfo_plus.probes.simd_width import DIVERGENCE, KEY, NEIGHBOURS, SHARED_CELL
from clinfo_plus.profile.model import Finding, Findings


class Launch(TypedDict):
    delay: int
    seen: list[int]  # by local id


class Race(TypedDict):
    """The launches of one racing kernel."""

    method: str
    launches: list[Launch]
    control: bool  # whether the kernel's load was shown to reach local memory
    sub_group: int | None  # what the driver reports for this kernel
    pairs: bool  # whether two sub-groups may share an instruction stream, as on Intel's GPUs


class Sweep(TypedDict):
    """The time when blocks of work-items take turns between two loops."""

    blocks: list[int]  # the last is the whole group, which cannot diverge
    seconds: list[float]
    both: float  # the time when every work-item takes both loops


class Samples(TypedDict):
    shared_cell: Race
    neighbours: Race
    divergence: list[Sweep]
    claimed: list[int]  # the widths that the vendor's own query gives
    preferred: int | None


def _runs(method: str, seen: Sequence[int]) -> list[int] | None:
    """The lengths of the runs of work-items that advanced together, if the answers are in order."""
    if method == NEIGHBOURS:
        ends = [0, *(id + 1 for id, flag in enumerate(seen) if not flag)]
        whole = set(seen) <= {0, 1} and ends[-1] == len(seen)
        return [end - start for start, end in itertools.pairwise(ends)] if whole else None
    runs = [
        (answer, list(run)) for answer, run in itertools.groupby(range(len(seen)), seen.__getitem__)
    ]
    return [len(run) for _, run in runs] if all(answer in run for answer, run in runs) else None


def from_race(race: Race) -> Finding:
    """A width counts only if the longest spin leaves it unchanged."""
    if not race["control"]:
        return Finding.unknown("the compiler removed the load on which the experiment depends")
    longest = sorted({launch["delay"] for launch in race["launches"]})[-2:]
    runs = [_runs(race["method"], n["seen"]) for n in race["launches"] if n["delay"] in longest]
    lengths = {length for launch in runs for length in launch or ()}
    size, group = race["sub_group"] or 0, len(race["launches"][0]["seen"])
    if race["pairs"] and None not in runs and {2 * size} <= lengths <= {size, 2 * size}:
        if 2 * size < group:
            return Finding.measured(size, race["method"], "sub-groups advance in pairs")
        lengths = {group}
    if None in runs or any(len(set(launch or ())) > 1 for launch in runs):
        return Finding.unknown("work-items advanced in runs of unequal length")
    if len(longest) < 2 or len(lengths) > 1:
        return Finding.unknown("the runs of work-items changed with the length of the spin")
    if lengths == {group}:
        return Finding.unknown(f"the whole group of {group} advanced together, so it may be wider")
    return Finding.measured(lengths.pop(), race["method"])


def _step(sweep: Sweep) -> int | None:
    """The block size at which the time falls cleanly from both loops' to one's."""
    one, both = sweep["seconds"][-1], sweep["both"]
    if not 1.5 < both / one < 2.5:
        return None
    shares = [(seconds - one) / (both - one) for seconds in sweep["seconds"]]
    fall = next(index for index, share in enumerate(shares) if share < 0.7)
    clean = all(abs(share) < 0.3 for share in shares[fall:])
    return sweep["blocks"][fall] if clean and fall < len(shares) - 1 else None


def from_divergence(sweeps: Sequence[Sweep]) -> Finding:
    steps = {_step(sweep) for sweep in sweeps}
    if len(steps) != 1 or None in steps:
        return Finding.unknown("the cost of a branch showed no clear step")
    return Finding.measured(steps.pop(), DIVERGENCE)


def against_one(samples: Samples) -> Iterator[str]:
    """The witnesses that deny a width of 1, which is also what a broken experiment gives."""
    races = samples["shared_cell"], samples["neighbours"]
    for finding in (*map(from_race, races), from_divergence(samples["divergence"])):
        if (finding.value or 1) > 1:
            yield f"{finding.method} gives {finding.value}"
    # PoCL calls any whole group one sub-group, which says nothing of the hardware.
    if 1 < (size := races[0]["sub_group"] or 1) < len(races[0]["launches"][0]["seen"]):
        yield f"the driver reports sub-groups of {size}"
    if min(samples["claimed"], default=1) > 1:
        yield f"the driver reports a width of {min(samples['claimed'])}"


def least(samples: Samples) -> int:
    """A group too small to show the width still shows that it is at least the group's size."""
    race = samples["shared_cell"]
    group = len(race["launches"][0]["seen"])
    whole = all(_runs(SHARED_CELL, launch["seen"]) == [group] for launch in race["launches"])
    return group // (2 if race["pairs"] else 1) if whole and race["control"] else 1


def is_corroborated(samples: Samples) -> bool:
    """Whether a kernel other than the first has shown the width."""
    timed = from_divergence(samples["divergence"]).value
    return from_race(samples["neighbours"]).known or timed == infer(samples)[KEY].value


def infer(samples: Samples) -> Findings:
    races = samples["shared_cell"], samples["neighbours"]
    first, second = map(from_race, races)
    timing = from_divergence(samples["divergence"])
    finding = next((each for each in (first, second, timing) if each.known), None)
    # Intel's compilers pick a width for each kernel.
    each_its_own = [first.value, second.value] == [race["sub_group"] for race in races]
    if finding is None:
        finding = Finding.unknown(f"{first.reason}; {timing.reason}")
    elif finding.value == 1 and (denial := next(against_one(samples), None)):
        finding = Finding.unknown(f"no work-items were seen to advance together, but {denial}")
    elif first.known and second.known and first.value != second.value and not each_its_own:
        finding = Finding.unknown(f"one experiment gives {first.value}, and another {second.value}")
    elif finding is not first:
        finding = finding._replace(reason=first.reason)
    elif timing.value not in (None, finding.value) and not finding.reason:
        finding = finding._replace(reason="divergence timing disagrees, and is the noisier")
    claimed = samples["claimed"]
    finding = finding._replace(claim=claimed[0] if len(claimed) == 1 else samples["preferred"])
    finding = finding.noting(
        neighbours=second.value or "unclear",
        divergence=timing.value or "unclear",
        sub_group_size=races[0]["sub_group"],
    )
    return {KEY: finding}
