"""Upload and download, between the device and host memory that the driver allocated.

That memory is pinned, so this is the link's own rate. Drivers time only their share of a
transfer, so the host's clock is used.
"""

import contextlib
import functools
from collections.abc import Callable, Iterator

import numpy as np
import pyopencl as cl

from clinfo_plus.device.bench import Array, Bench, expect
from clinfo_plus.device.session import Session
from clinfo_plus.device.timing import Action
from clinfo_plus.profile.timings import Rate, Timing

MOST_WORDS = 16 << 20
PATTERN_WORDS = 4096


def both_ways(
    session: Session, host: Array, target: cl.Buffer, timing_of: Callable[[Action], Timing]
) -> list[Rate]:
    bench, stopwatch = session.bench, session.stopwatch
    copy = functools.partial(cl.enqueue_copy, bench.queue)
    # Fresh, so that what an earlier step left on the device cannot pass for it.
    host[:] = pattern = bench.random.integers(1, 2**32, PATTERN_WORDS, np.uint32)
    part = host[: stopwatch.size(lambda n: lambda: copy(target, host[:n]), 1, len(host), 0.02)]
    # Downloads first: they clear our own writes out of the host's caches, which would affect an
    # upload.
    copy(target, part)
    download = timing_of(lambda: copy(part, target))
    upload = timing_of(lambda: copy(target, part))
    part[:] = 0
    copy(part, target)
    expect([part.min(axis=0), part.max(axis=0)], [pattern] * 2, "a transfer there and back")
    return [Rate(amount=part.nbytes, timing=way) for way in (upload, download)]


@contextlib.contextmanager
def pinned(bench: Bench, words: int) -> Iterator[Array]:
    """Host memory from the driver, as rows of PATTERN_WORDS."""
    shape = words // PATTERN_WORDS, PATTERN_WORDS
    staging = cl.Buffer(bench.context, cl.mem_flags.ALLOC_HOST_PTR, 4 * shape[0] * shape[1])
    access = cl.map_flags.READ | cl.map_flags.WRITE
    mapped, _ = cl.enqueue_map_buffer(bench.queue, staging, access, 0, shape, np.uint32)
    with mapped.base:
        yield mapped


def measure(session: Session) -> list[Rate]:
    steady = functools.partial(session.stopwatch.steady, round_trip=True)
    with pinned(session.bench, min(MOST_WORDS, session.arrays.words)) as host:
        return both_ways(session, host, session.arrays.target, steady)
