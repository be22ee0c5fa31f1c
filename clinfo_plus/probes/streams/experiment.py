"""Copy bandwidth, read bandwidth, and a reduction at the speed of reading."""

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
from clinfo_plus.profile.model import Check
from clinfo_plus.profile.timings import Tuning

SOURCE = Path(__file__).with_name("streams.cl")
MAX_BLOCK = 1 << 20


class Stream(NamedTuple):
    group_size: int
    vector: int  # elements
    per_item: int  # vectors; for a sum, a multiple of 4

    @property
    def block(self) -> int:
        return self.group_size * self.vector * self.per_item

    def kernel(self, bench: Bench, name: str, element: str) -> cl.Kernel:
        vector = f"{element}{self.vector if self.vector > 1 else ''}"
        options = f"-DT={element} -DV={vector} -DWIDTH={self.vector}"
        options += " -DSTREAMING" if self.group_size == 1 else ""
        return bench.kernel(SOURCE, name, options)

    def summing(self, bench: Bench, element: str, count: int, *buffers: cl.Buffer | int) -> Launch:
        """`buffers` is the input and the output, each with the element at which it starts."""
        arguments = (*buffers, count, self.per_item, bench.local(4 * self.group_size))
        items = round_up(count, self.block) // self.block * self.group_size
        return Launch(self.kernel(bench, "sum", element), (items,), (self.group_size,), arguments)

    def reducing(self, bench: Bench, count: int, *buffers: cl.Buffer | int) -> list[Launch]:
        """The two launches that sum floats to one, which is the output's first element."""
        groups = round_up(count, self.block) // self.block
        # One group ends the work. Zeros fill its block, since the path for a partial block is the
        # slow one.
        row = self.group_size * self.vector
        last = self._replace(per_item=round_up(groups, 4 * row) // row)
        sums = bench.upload(np.zeros(last.block, np.float32)), 0
        return [
            self.summing(bench, "float", count, *buffers[:2], *sums),
            last.summing(bench, "float", last.block, *sums, *buffers[2:]),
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
        launch = Launch(
            stream.kernel(bench, "copy", "uint"),
            (groups * stream.group_size,),
            (stream.group_size,),
            (arrays.source, arrays.target, stream.per_item),
        )
        count = groups * stream.block
        return Workload(launch, 8 * count, lambda: arrays.expect_moved(launch, 1, count))

    return autotune(session, _candidates(session, FOR_COPYING), workload)


def read(session: Session) -> Tuning:
    bench, arrays = session.bench, session.arrays

    def workload(stream: Stream, words: int) -> Workload:
        sums = bench.output(round_up(words, stream.block) // stream.block)
        launch = stream.summing(bench, "uint", words, arrays.source, 0, sums, 0)

        def verify() -> None:
            bench.enqueue(launch)
            expect(bench.read(sums).sum(dtype=np.uint32), arrays.source_sum(words), "the sum")

        return Workload(launch, 4 * words, verify)

    return autotune(session, _candidates(session, FOR_SUMMING), workload)


def reduction(session: Session) -> Tuning:
    bench, arrays = session.bench, session.arrays
    arrays.fill_target_with_floats()

    def workload(stream: Stream, words: int) -> Workload:
        total = bench.output(1)
        launches = stream.reducing(bench, words, arrays.target, 0, total, 0)

        def verify() -> None:
            for launch in launches:
                bench.enqueue(launch)
            expect(bench.read(total, np.float32), [arrays.target_sum(words)], "the reduction")

        return Workload(launches, 4 * words, verify)

    candidates = _candidates(session, FOR_SUMMING)
    return autotune(session, candidates, workload, lambda stream: checks(bench, stream))


def measure(session: Session, name: str) -> Tuning:
    return {"copy": copy, "read": read, "reduction": reduction}[name](session)


def verify(session: Session, name: str) -> list[Check]:
    keys = [field.key for field in FIELDS[name]]
    if name != "reduction":
        return []
    return verification.tuned_kernel(session, keys, lambda s: checks(session.bench, Stream(*s)))


def checks(bench: Bench, stream: Stream) -> Iterator[Check]:
    group = (stream.group_size,)
    if stream.per_item % 4 or not bench.fits(stream.kernel(bench, "sum", "float"), group):
        raise faults.ProbeError("per_item is no multiple of 4, or the group is too large")
    if stream.block > MAX_BLOCK:
        raise faults.ProbeError(f"a group would take more than {MAX_BLOCK} elements")
    for count in (1, stream.block, 2 * stream.block + 1009):
        data = FLOAT.summands(bench, count)
        source, total = Guarded(bench, data), Guarded(bench, poison(1, np.float32))
        for launch in stream.reducing(bench, count, *source.arguments, *total.arguments):
            bench.enqueue(launch)
        flaw = total.flaw(data.sum(keepdims=True)) or source.flaw(data)
        yield verdict(f"tuned float reduction of {count}", flaw)
