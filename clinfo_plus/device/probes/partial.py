"""Partial launch: a global size that the group size does not divide.

OpenCL 1.2 forbids it, 2.0 requires it and 3.0 leaves it open, and what a driver does depends on
the language version of the build. We launch two and a bit groups under each version, and have
every work-item record the size of its group.
"""

import itertools
from typing import TypedDict

import pyopencl as cl

from clinfo_plus.device import faults
from clinfo_plus.device.bench import POISON, Bench
from clinfo_plus.device.session import Session
from clinfo_plus.profile.model import Finding
from clinfo_plus.profile.protocol import Outcome

KEYS = ("launch.partial", "launch.partial_options")
METHOD = "launch"
GROUP = 16
PRIME = 1031  # for the driver to divide as it likes
_UNWRITTEN = POISON * 0x01010101

# Runs of [the recorded size, how many work-items in a row recorded it]; 0 where none wrote.
Runs = list[list[int]]


class Attempt(TypedDict):
    options: str
    group: int
    refusal: str | None
    whole: Runs  # two whole groups, to show that the kernel works at all
    given: Runs  # two groups and one work-item
    left: Runs  # PRIME work-items, the group size left to the driver


def _record(bench: Bench, kernel: cl.Kernel, items: int, group: int | None) -> Runs:
    room = items + (group or bench.driver_limit(kernel))
    sizes = bench.output(room)
    bench.run(kernel, (items,), (group,) if group else None, sizes, room)
    recorded = [0 if size == _UNWRITTEN else size for size in bench.read(sizes).tolist()]
    return [[size, len(list(run))] for size, run in itertools.groupby(recorded)]


def attempt(bench: Bench, options: str) -> Attempt:
    result = Attempt(options=options, group=0, refusal=None, whole=[], given=[], left=[])
    try:
        kernel = bench.kernel("probes/partial.cl", "record_group_size", options)
        group = result["group"] = bench.group_for(kernel, GROUP)
        result["whole"] = _record(bench, kernel, 2 * group, group)
        result["given"] = _record(bench, kernel, 2 * group + 1, group)
        if bench.group_cap >= min(bench.driver_limit(kernel), PRIME):
            result["left"] = _record(bench, kernel, PRIME, None)
    except (faults.StepError, cl.Error) as error:
        if faults.is_passing(error):
            raise
        result["refusal"] = faults.describe(error)
    return result


def measure(bench: Bench) -> list[Attempt]:
    """Attempts with ever more options, up to the first that works."""
    # Oclgrind builds 2.0 without offering it, so the versions on offer are no guide.
    choices = ["", "-cl-std=CL2.0", "-cl-std=CL3.0"]
    if "cl_arm_non_uniform_work_group_size" in bench.extensions:
        choices.append("-cl-arm-non-uniform-work-group-size")
    attempts = []
    for options in choices:
        attempts.append(attempt(bench, options))
        if worked(attempts[-1]):
            break
    return attempts


def _ran(attempt: Attempt) -> bool:
    group = attempt["group"]
    return group > 1 and attempt["whole"] == [[group, 2 * group], [0, group]]


def worked(attempt: Attempt) -> bool:
    group = attempt["group"]
    return _ran(attempt) and attempt["given"] == [[group, 2 * group], [1, 1], [0, group]]


def infer(attempts: list[Attempt]) -> dict[str, Finding]:
    if good := next(filter(worked, attempts), None):
        sizes = [size for size, _ in good["left"] if size]
        partial = Finding.measured(True, METHOD).noting(groups_left_to_driver=sizes[:4] or None)
        reason = None if good["options"] else "it needs no options"
        return {
            KEYS[0]: partial,
            KEYS[1]: Finding.measured(good["options"] or None, METHOD, reason),
        }
    if not (ran := list(filter(_ran, attempts))):
        reason = attempts[0]["refusal"] or "a launch of whole groups of two or more did not work"
        return dict.fromkeys(KEYS, Finding.unknown(reason))
    refused = all(attempt["refusal"] for attempt in ran)
    reason = (
        "the driver refuses the launch" if refused else "the launch is accepted but runs wrongly"
    )
    return {
        KEYS[0]: Finding.measured(False, METHOD, reason),
        KEYS[1]: Finding.measured(None, METHOD, "no options make a partial launch work"),
    }


def run(session: Session) -> Outcome:
    attempts = measure(session.bench)
    findings = infer(attempts)
    findings[KEYS[0]] = findings[KEYS[0]].noting(reported=session.bench.claims.partial)
    return Outcome(findings, samples=attempts)
