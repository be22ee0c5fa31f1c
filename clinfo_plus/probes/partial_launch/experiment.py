"""Partial launch: a global size that the group size does not divide.

OpenCL 1.2 forbids it, 2.0 requires it and 3.0 leaves it open, and what a driver does depends on
the language version of the build. We launch two and a bit groups under each version, and have
every work-item record the size of its group.
"""

import itertools
from pathlib import Path

import pyopencl as cl

from clinfo_plus.device import faults, verification
from clinfo_plus.device.bench import POISON, Bench, Program
from clinfo_plus.device.session import Session
from clinfo_plus.probes.partial_launch import KEYS
from clinfo_plus.probes.partial_launch.inference import Launches, Runs, Samples, infer, worked
from clinfo_plus.profile.model import Check

SOURCE = Path(__file__).with_name("partial.cl")
GROUP = 16
PRIME = 1031  # for the driver to divide as it likes
_UNWRITTEN = POISON * 0x01010101


def _record(bench: Bench, kernel: cl.Kernel, items: int, group: int | None) -> Runs:
    room = items + (group or bench.driver_limit(kernel))
    sizes = bench.output(room)
    bench.run(kernel, (items,), (group,) if group else None, sizes, room)
    recorded = [0 if size == _UNWRITTEN else size for size in bench.read(sizes).tolist()]
    return [[size, len(list(run))] for size, run in itertools.groupby(recorded)]


def _launch(bench: Bench, options: str) -> Launches:
    result = Launches(options=options, group=0, refusal=None, whole=[], given=[], left=[])
    try:
        kernel = bench.kernel(SOURCE, "record_group_size", options)
        group = result["group"] = bench.group_for(kernel, GROUP)
        result["whole"] = _record(bench, kernel, 2 * group, group)
        result["given"] = _record(bench, kernel, 2 * group + 1, group)
        if bench.group_cap >= min(bench.driver_limit(kernel), PRIME):
            result["left"] = _record(bench, kernel, PRIME, None)
    except faults.FAILURES as error:
        if faults.is_transient(error):
            raise
        result["refusal"] = faults.describe(error)
    return result


def programs(session: Session) -> list[Program]:
    return [(SOURCE, "")]


def measure(session: Session) -> Samples:
    """Try ever more options, up to the first that works."""
    bench = session.bench
    # Oclgrind builds 2.0 without offering it, so the versions on offer are no guide.
    choices = ["", "-cl-std=CL2.0", "-cl-std=CL3.0"]
    if "cl_arm_non_uniform_work_group_size" in bench.extensions:
        choices.append("-cl-arm-non-uniform-work-group-size")
    samples = Samples(tried=[], claimed=bench.claims.partial)
    for options in choices:
        samples["tried"].append(_launch(bench, options))
        if worked(samples["tried"][-1]):
            break
    return samples


def verify(session: Session) -> list[Check]:
    works, options = KEYS
    # The profile may name any options, if they work.
    named = session.value(options) or ""
    if session.value(works) and worked(_launch(session.bench, named)):
        return [Check(works, "passed", "true"), Check(options, "passed", named or "none")]
    return verification.remeasure(session, KEYS, lambda: infer(measure(session)))
