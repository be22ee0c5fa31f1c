"""Two arrays much larger than the last cache, filled and checked on the device itself."""

import time
from pathlib import Path

import numpy as np
import pyopencl as cl

from clinfo_plus.device import faults
from clinfo_plus.device.bench import Bench, Launch, round_up

SOURCE = Path(__file__).with_suffix(".cl")
# The size of each array. In the host's memory they are smaller, unless the last cache is huge.
MOST_BYTES, SHARED_BYTES, MOST_SHARED_BYTES = 896 << 20, 224 << 20, 768 << 20
LEAST_WORDS = 1 << 20
HUGE_PAGE = 2 << 20
ODD = 2654435761
PERIOD = 65521
SHARE = 1024
LAUNCH_SECONDS = 0.01


class Arrays:
    def __init__(self, bench: Bench) -> None:
        self._bench, limits = bench, bench.limits
        most = MOST_BYTES
        if bench.on_cpu or limits.unified_memory:
            most = min(max(SHARED_BYTES, 3 * limits.cache_bytes), MOST_SHARED_BYTES)
        self.words: int = min(most, limits.global_bytes // 10, limits.buffer_bytes) // 4
        if self.words < LEAST_WORDS:
            raise faults.ProbeError("the device has too little memory to be timed")
        self.source, self.target = self._allocate(), self._allocate()
        self._run("fill", self.source, self.words, ODD, 0)

    def _allocate(self) -> cl.Buffer:
        """On a CPU, in huge pages. With small ones we would be timing address translation."""
        flags, size = cl.mem_flags.READ_WRITE, 4 * self.words
        if not self._bench.on_cpu:
            return self._bench.allocate(size)
        # numpy asks the kernel for huge pages under every large array.
        room = np.empty(size + HUGE_PAGE, np.uint8)
        aligned = room[-room.ctypes.data % HUGE_PAGE :][:size]
        return cl.Buffer(self._bench.context, flags | cl.mem_flags.USE_HOST_PTR, hostbuf=aligned)

    def _run(self, name: str, buffer: cl.Buffer, count: int, *arguments: object) -> None:
        kernel = self._bench.kernel(SOURCE, name, f"-DPERIOD={PERIOD}")
        group = 1 if self._bench.on_cpu else self._bench.group_for(kernel, 256)
        first, batch = 0, max(LEAST_WORDS, SHARE * group)
        while first < count:
            end, start = min(first + batch, count), time.perf_counter()
            items = round_up(end - first, SHARE * group) // SHARE
            self._bench.run(kernel, (items,), (group,), buffer, first, end, SHARE, *arguments)
            self._bench.queue.finish()
            # Each launch shows whether the next may be larger.
            first, spare = end, LAUNCH_SECONDS / (time.perf_counter() - start)
            batch *= 4 if spare > 4 else 2 if spare > 2 else 1

    def expect_moved(self, launch: Launch, rows: int, columns: int, element_bytes: int = 4) -> None:
        """Run `launch`, which should transpose the source into the target, or copy one row."""
        count = rows * columns * element_bytes // 4
        self._run("fill", self.target, count, 0, 0)
        self._bench.enqueue(launch)
        self._expect(self.target, rows, columns, element_bytes)

    def read_source(self) -> None:
        """Push all else out of the caches."""
        self._expect(self.source, 1, self.words, 4)

    def _expect(self, buffer: cl.Buffer, rows: int, columns: int, element_bytes: int) -> None:
        count = rows * columns * element_bytes // 4
        counts = self._bench.upload(np.zeros(count // SHARE + 257, np.uint32))
        self._run("count_right", buffer, count, ODD, rows, columns, element_bytes // 8, counts)
        if self._bench.read(counts).sum() != count:
            raise faults.ProbeError("the kernel moved data wrongly, so its time means nothing")

    def fill_target_with_floats(self) -> None:
        """Small whole numbers that average 1/16: every partial sum is exact, and a gap shows."""
        self._run("fill", self.target, self.words, ODD, 1)

    @staticmethod
    def target_sum(count: int) -> int:
        places = np.arange(PERIOD, dtype=np.uint32)
        values = (places * np.uint32(ODD) >> 30).astype(np.int64) - places % 2
        values -= places % 16 != 0
        return int(count // PERIOD * values.sum() + values[: count % PERIOD].sum())
