"""The plainest tests: that a kernel runs at all, and that memory holds what is put in it."""

import time

import numpy as np

from clinfo_plus.device.bench import BASIC, SPIN_FACTOR, Array, Bench, poison, spun
from clinfo_plus.device.selftest.checks import verdict
from clinfo_plus.device.selftest.guarded import Guarded
from clinfo_plus.profile.model import Check

MAX_WORDS = 1 << 18
LAUNCH_SECONDS = 0.01


def first_kernel(bench: Bench) -> Check:
    count, out = 16, bench.output(16)
    bench.run(bench.kernel(BASIC, "spin_each"), (count,), (1,), out, SPIN_FACTOR, 3)
    wanted = spun(np.arange(count), 3)
    found = bench.read_result(out, wanted)
    flaw = None if np.array_equal(found, wanted) else "it gave wrong data"
    if np.array_equal(found, poison(count, np.uint32)):
        flaw = "it reported success and wrote nothing"
    return verdict("a trivial kernel", flaw)


def patterns(bench: Bench) -> Check:
    """Random words at growing sizes, then fixed patterns and addresses at the largest."""
    most = min(MAX_WORDS, bench.limits.buffer_bytes // 16)
    words = 1024
    while True:
        flaw, seconds = _invert(bench, bench.random.integers(0, 2**32, words, np.uint32))
        if flaw or 4 * words > most or (words > 1024 and 4 * seconds > LAUNCH_SECONDS):
            break
        words *= 4
    stripes = [np.full(words, bits, np.uint32) for bits in (0, 0x55555555, 0xAAAAAAAA, 0xFFFFFFFF)]
    for data in (*stripes, np.arange(words, dtype=np.uint32)):
        flaw = flaw or _invert(bench, data)[0]
    return verdict("memory patterns", flaw, f"{4 * words} bytes")


def _invert(bench: Bench, data: Array) -> tuple[str | None, float]:
    kernel = bench.kernel(BASIC, "invert")
    source, target = Guarded(bench, data), Guarded(bench, data)
    start = time.perf_counter()
    group = bench.group_for(kernel, 64)
    bench.run(kernel, data.shape, (group,), *source.arguments, *target.arguments)
    bench.queue.finish()
    seconds = time.perf_counter() - start
    return target.flaw(~data) or source.flaw(data), seconds
