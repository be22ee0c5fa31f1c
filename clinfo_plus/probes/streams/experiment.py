"""Copy bandwidth, read bandwidth, and the shipped clp_reduce.cl at the speed of reading."""

import functools
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyopencl as cl

from clinfo_plus.device import faults, verification
from clinfo_plus.device.autotune import Workload, autotune, suits_groups, suits_streams
from clinfo_plus.device.bench import Bench, Launch, expect, poison, power_of_two_below, round_up
from clinfo_plus.device.selftest.checks import verdict
from clinfo_plus.device.selftest.elements import FLOAT
from clinfo_plus.device.selftest.guarded import Guarded
from clinfo_plus.device.session import Session
from clinfo_plus.probes.streams import FIELDS
from clinfo_plus.profile.kinds import variable
from clinfo_plus.profile.model import Check
from clinfo_plus.profile.timings import Tuning

SOURCE = Path(__file__).with_name("streams.cl")
REDUCE = Path(__file__).parents[2] / "include/clp_reduce.cl"
MAX_BLOCK = 1 << 20


class Stream(NamedTuple):
    group_size: int
    vector: int  # elements
    per_item: int  # vectors

    @property
    def block(self) -> int:
        return self.group_size * self.vector * self.per_item

    def copying(self, bench: Bench, groups: int, *buffers: cl.Buffer) -> Launch:
        options = f"-DV=uint{self.vector if self.vector > 1 else ''}"
        options += " -DSTREAMING" if self.group_size == 1 else ""
        kernel, items = bench.kernel(SOURCE, "copy", options), groups * self.group_size
        return Launch(kernel, (items,), (self.group_size,), (*buffers, self.per_item))

    def reducing(
        self, bench: Bench, count: int, source: cl.Buffer, total: cl.Buffer
    ) -> list[Launch]:
        """The launch that gives a sum for each group, and the one that adds those."""
        settings = zip(FIELDS["reduction"][1:3], self, strict=False)
        options = " ".join(f"-D{variable(field.key)}={value}" for field, value in settings)
        kernel, group = bench.kernel(REDUCE, "clp_reduce", options), (self.group_size,)
        if not bench.fits(kernel, group):
            raise faults.ProbeError("the group is too large for the device")
        groups = round_up(count, self.block) // self.block
        sums = bench.output(groups, np.float32)
        return [
            Launch(kernel, (groups * self.group_size,), group, (source, sums, np.uint64(count))),
            Launch(kernel, group, group, (sums, total, np.uint64(groups))),
        ]


FOR_CPUS = Stream(1, 16, 1024), Stream(1, 16, 8192)
FOR_COPYING = Stream(128, 4, 1), Stream(256, 4, 1), Stream(128, 1, 4), Stream(256, 4, 4)
FOR_SUMMING = Stream(256, 4, 8), Stream(256, 4, 16), Stream(128, 4, 8), Stream(256, 4, 32)


def _candidates(session: Session, for_gpus: Sequence[Stream]) -> list[Stream]:
    most = power_of_two_below(session.bench.group_cap)
    wide = [stream._replace(group_size=min(stream.group_size, most)) for stream in for_gpus]
    if not suits_streams(session):
        return list(dict.fromkeys(wide))
    return [*FOR_CPUS, *(wide[-1:] if suits_groups(session) else ())]


def copy(session: Session) -> Tuning:
    bench, arrays = session.bench, session.arrays

    def workload(stream: Stream, words: int) -> Workload:
        groups = max(words // stream.block, 1)
        launch = stream.copying(bench, groups, arrays.source, arrays.target)
        count = groups * stream.block
        return Workload(launch, 8 * count, lambda: arrays.expect_moved(launch, 1, count))

    return autotune(session, _candidates(session, FOR_COPYING), workload)


def _summing(session: Session, passes: int, stream: Stream, words: int) -> Workload:
    """The first pass alone only reads."""
    bench, arrays = session.bench, session.arrays
    launches = stream.reducing(bench, words, arrays.target, bench.output(1))[:passes]

    def verify() -> None:
        for launch in launches:
            bench.enqueue(launch)
        sums = bench.read(launches[-1].arguments[1], np.float32)
        expect(sums.sum(dtype=np.float64), arrays.target_sum(words), "the sum")

    return Workload(launches, 4 * words, verify)


def measure(session: Session, name: str) -> Tuning:
    if name == "copy":
        return copy(session)
    session.arrays.fill_target_with_floats()
    candidates = _candidates(session, FOR_SUMMING)
    if name == "read":
        return autotune(session, candidates, functools.partial(_summing, session, 1))
    both = functools.partial(_summing, session, 2)
    return autotune(session, candidates, both, functools.partial(checks, session.bench))


def verify(session: Session, name: str) -> list[Check]:
    keys = [field.key for field in FIELDS[name]]
    if name != "reduction":
        return []
    return verification.tuned_kernel(session, keys, lambda s: checks(session.bench, Stream(*s)))


def checks(bench: Bench, stream: Stream) -> Iterator[Check]:
    if stream.block > MAX_BLOCK:
        raise faults.ProbeError(f"a group would take more than {MAX_BLOCK} elements")
    for count in (1, stream.block, 2 * stream.block + 1009):
        data = FLOAT.summands(bench, count)
        source, total = (
            Guarded(bench, each, sub_buffer=True) for each in (data, poison(1, np.float32))
        )
        for launch in stream.reducing(bench, count, source.arguments[0], total.arguments[0]):
            bench.enqueue(launch)
        flaw = total.flaw(data.sum(keepdims=True)) or source.flaw(data)
        yield verdict(f"tuned float reduction of {count}", flaw)
