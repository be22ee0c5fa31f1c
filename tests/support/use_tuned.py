"""Use clp_transpose.cl and clp_reduce.cl as a program would, for each line of options on stdin.

The arguments are a device, and the longest side to try.
"""

import math
import sys
import warnings

import numpy as np
import pyopencl as cl

from examples.devices import run_on_chosen_device
from examples.tuned import Tuned

GUARD = 64


class Guarded:
    """In the host's memory if it has a `shift`, by which its start misses a cache line."""

    def __init__(self, queue, data, shift=0):
        room = np.full(data.size + GUARD + 64, 7, data.dtype)
        start = -room.ctypes.data % 256 // data.itemsize + shift
        self._queue, self._host = queue, room[start : start + data.size + GUARD - shift]
        self._host[: data.size], self._count = data.ravel(), data.size
        flags = cl.mem_flags.USE_HOST_PTR if shift else cl.mem_flags.COPY_HOST_PTR
        self.buffer = cl.Buffer(queue.context, flags, hostbuf=self._host)

    def read(self):
        found = np.empty_like(self._host)
        cl.enqueue_copy(self._queue, found, self.buffer)
        assert (found[self._count :] == 7).all(), "it wrote past the end"
        return found[: self._count]


def check_transposes(tuned, longest):
    random, bits = np.random.default_rng(1), f"u{tuned.dtype.itemsize}"
    shapes = [(1, 1), (1, longest), (longest, 1), (2, longest), (67, 131), (128, 192), (80, 144)]
    shapes += [(longest, 97), (1024, 2048)] if longest > 1000 else []
    for shape, shift in [*((shape, 0) for shape in shapes), ((64, 128), 1)]:
        matrix = random.integers(0, np.iinfo(bits).max, shape, bits)
        source, target = (Guarded(tuned.queue, data, shift) for data in (matrix, ~matrix))
        tuned.transpose(source.buffer, target.buffer, *shape)
        assert np.array_equal(target.read(), matrix.T.ravel()), shape


def check_sums(tuned, longest):
    random, limits = np.random.default_rng(1), np.finfo(tuned.dtype)

    def total(data, shift=0, groups=None):
        source, result = Guarded(tuned.queue, data, shift), Guarded(tuned.queue, data[:1] * 0 + 7)
        sums = tuned.room_for_sums(16384 * groups if groups else data.size)
        tuned.sum(source.buffer, data.size, sums, result.buffer)
        return float(result.read()[0])

    for count, shift, groups in [
        *((count, 0, None) for count in (1, 2, 1009, 4096, 16384, 61 * longest)),
        *((9001, shift, groups) for shift, groups in ((1, None), (3, 7), (0, 1))),
        (3, 1, 5),
    ]:
        data = random.integers(1, 2**limits.nmant // count + 2, count).astype(tuned.dtype)
        assert total(data, shift, groups) == data.sum(), (count, shift, groups)
    tenths = np.full(101 * longest, 0.1, tuned.dtype)
    for groups in (None, 1):
        assert abs(total(tenths, 0, groups) / math.fsum(tenths) - 1) < 8 * limits.eps
    lopsided = np.array([2 / limits.eps] + [1] * 62, tuned.dtype)
    assert abs(total(lopsided) - math.fsum(lopsided)) <= 4 * limits.eps * float(lopsided[0])
    tenths[5] = np.inf
    assert total(tenths) == np.inf


def main(device, queue):
    warnings.simplefilter("ignore")
    for line in sys.stdin:
        for dtype in (np.float32, np.float64)[: 1 + device.fp64.supported]:
            tuned = Tuned(queue, dtype, line.split())
            check_transposes(tuned, int(sys.argv[2]))
            check_sums(tuned, int(sys.argv[2]))
        print("right")


if __name__ == "__main__":
    run_on_chosen_device(main)
