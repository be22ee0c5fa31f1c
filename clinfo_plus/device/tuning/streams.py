"""Copy bandwidth, read bandwidth, and a reduction at the speed of reading."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pyopencl as cl

from clinfo_plus.device import faults
from clinfo_plus.device.bench import Bench, Launch, expect, poison, power_of_two_below, round_up
from clinfo_plus.device.selftest.elements import FLOAT
from clinfo_plus.device.selftest.guarded import Guarded
from clinfo_plus.device.selftest.verdict import verdict
from clinfo_plus.device.session import Session
from clinfo_plus.device.tuning.arena import arena_of
from clinfo_plus.device.tuning.race import Job, race, suits_groups, suits_streams
from clinfo_plus.profile.model import Check
from clinfo_plus.profile.protocol import Outcome

COPY, READ = "memory.copy_gbps", "memory.read_gbps"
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
        return bench.kernel("tuning/streams.cl", name, options)

    def summing(self, bench: Bench, element: str, count: int, *buffers: cl.Buffer | int) -> Launch:
        """`buffers` is the input and the output, each with the element at which it starts."""
        arguments = (*buffers, count, self.per_item, bench.local(4 * self.group_size))
        items = round_up(count, self.block) // self.block * self.group_size
        return Launch(self.kernel(bench, "sum", element), (items,), (self.group_size,), arguments)

    def reducing(self, bench: Bench, count: int, *buffers: cl.Buffer | int) -> list[Launch]:
        """The two launches that sum floats to one, which is the output's first element."""
        groups = round_up(count, self.block) // self.block
        # One group ends the work. Zeros fill its block, since the ragged path is the slow one.
        row = self.group_size * self.vector
        last = self._replace(per_item=round_up(groups, 4 * row) // row)
        sums = bench.upload(np.zeros(last.block, np.float32)), 0
        return [
            self.summing(bench, "float", count, *buffers[:2], *sums),
            last.summing(bench, "float", last.block, *sums, *buffers[2:]),
        ]


REDUCTION = ("reduction.gbps", *(f"reduction.{name}" for name in Stream._fields))


FOR_CPUS = Stream(1, 16, 1024), Stream(1, 16, 8192)
FOR_COPYING = Stream(128, 4, 1), Stream(256, 4, 1), Stream(128, 1, 4), Stream(256, 4, 4)
FOR_SUMMING = Stream(256, 4, 8), Stream(256, 4, 16), Stream(128, 4, 8), Stream(256, 4, 32)


def _entrants(session: Session, for_gpus: Sequence[Stream]) -> list[Stream]:
    most = power_of_two_below(session.bench.group_cap)
    wide = [stream._replace(group_size=min(stream.group_size, most)) for stream in for_gpus]
    if not suits_streams(session):
        return list(dict.fromkeys(wide))
    return [*FOR_CPUS, *(wide[-1:] if suits_groups(session) else ())]


def copy(session: Session) -> Outcome:
    bench, arena = session.bench, arena_of(session.bench)

    def job(stream: Stream, words: int) -> Job:
        groups = max(words // stream.block, 1)
        launch = Launch(
            stream.kernel(bench, "copy", "uint"),
            (groups * stream.group_size,),
            (stream.group_size,),
            (arena.source, arena.target, stream.per_item),
        )
        count = groups * stream.block
        return Job(launch, 8 * count, lambda: arena.expect_moved(launch, 1, count))

    winner = race(session, _entrants(session, FOR_COPYING), job)
    return Outcome({COPY: winner.rate}, samples=winner.field)


def read(session: Session) -> Outcome:
    bench, arena = session.bench, arena_of(session.bench)

    def job(stream: Stream, words: int) -> Job:
        sums = bench.output(round_up(words, stream.block) // stream.block)
        launch = stream.summing(bench, "uint", words, arena.source, 0, sums, 0)

        def verify() -> None:
            bench.enqueue(launch)
            expect(bench.read(sums).sum(dtype=np.uint32), arena.source_sum(words), "the sum")

        return Job(launch, 4 * words, verify)

    winner = race(session, _entrants(session, FOR_SUMMING), job)
    return Outcome({READ: winner.rate}, samples=winner.field)


def reduction(session: Session) -> Outcome:
    bench, arena = session.bench, arena_of(session.bench)
    arena.fill_target_with_floats()

    def job(stream: Stream, words: int) -> Job:
        total = bench.output(1)
        launches = stream.reducing(bench, words, arena.target, 0, total, 0)

        def verify() -> None:
            for launch in launches:
                bench.enqueue(launch)
            expect(bench.read(total, np.float32), [arena.target_sum(words)], "the reduction")

        return Job(launches, 4 * words, verify)

    winner = race(session, _entrants(session, FOR_SUMMING), job)
    return winner.outcome(REDUCTION, list(checks(bench, winner.settings)))


def checks(bench: Bench, stream: Stream) -> Iterator[Check]:
    group = (stream.group_size,)
    if stream.per_item % 4 or not bench.fits(stream.kernel(bench, "sum", "float"), group):
        raise faults.StepError("per_item is no multiple of 4, or the group is too large")
    if stream.block > MAX_BLOCK:
        raise faults.StepError(f"a group would take more than {MAX_BLOCK} elements")
    for count in (1, stream.block, 2 * stream.block + 1009):
        data = FLOAT.summands(bench, count)
        source, total = Guarded(bench, data), Guarded(bench, poison(1, np.float32))
        for launch in stream.reducing(bench, count, *source.arguments, *total.arguments):
            bench.enqueue(launch)
        flaw = total.flaw(data.sum(keepdims=True)) or source.flaw(data)
        yield verdict(f"tuned float reduction of {count}", flaw)
