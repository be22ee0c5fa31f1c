"""Launching clp_transpose.cl and clp_reduce.cl, with or without a profile.

python examples/tuned.py        # $PYOPENCL_CTX chooses the device
"""

import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pyopencl as cl
from numpy.typing import DTypeLike

import clinfo_plus


class Tuned:
    """Both kernels, for floats or for doubles."""

    def __init__(self, queue: cl.CommandQueue, dtype: DTypeLike, options: Sequence[str]) -> None:
        self.queue, self.dtype, self.device = queue, np.dtype(dtype), clinfo_plus.for_device(queue)
        self._transpose, self._reduce = (
            self._build(name, options) for name in ("clp_transpose", "clp_reduce")
        )

    def _build(self, name: str, options: Sequence[str]) -> tuple[cl.Kernel, int]:
        """The kernel, and its work-group size."""
        source = Path(clinfo_plus.include_dir(), f"{name}.cl").read_text()
        if self.dtype == np.float64:
            name, options = f"{name}_double", [*options, "-DCLP_DOUBLE"]
        kernel = cl.Kernel(cl.Program(self.queue.context, source).build(options), name)
        info, device = cl.kernel_work_group_info, self.queue.device
        required = kernel.get_work_group_info(info.COMPILE_WORK_GROUP_SIZE, device)[0]
        limit = kernel.get_work_group_info(info.WORK_GROUP_SIZE, device)
        return kernel, required or min(256, limit, self.device.get("launch.max_group_size", limit))

    def transpose(self, source: cl.Buffer, target: cl.Buffer, rows: int, columns: int) -> None:
        (kernel, group), groups = self._transpose, max(math.ceil(rows * columns / 4096), 1)
        sizes = np.uint32(rows), np.uint32(columns)
        kernel(self.queue, (groups * group,), (group,), source, target, *sizes)

    def room_for_sums(self, count: int) -> cl.Buffer:
        groups = max(math.ceil(count / 16384), 1)
        return cl.Buffer(self.queue.context, cl.mem_flags.READ_WRITE, groups * self.dtype.itemsize)

    def sum(self, source: cl.Buffer, count: int, sums: cl.Buffer, total: cl.Buffer) -> None:
        (kernel, group), groups = self._reduce, sums.size // self.dtype.itemsize
        kernel(self.queue, (groups * group,), (group,), source, sums, np.uint64(count))
        kernel(self.queue, (group,), (group,), sums, total, np.uint64(groups))


def main() -> None:
    context = cl.create_some_context(interactive=False)
    queue = cl.CommandQueue(context)
    tuned = Tuned(queue, np.float32, clinfo_plus.for_device(queue).build_options())

    matrix = np.random.default_rng(1).random((1009, 257), np.float32)
    turned, total = np.empty(matrix.shape[::-1], np.float32), np.empty(1, np.float32)
    source, target, result = (
        cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=a) for a in (matrix, turned, total)
    )
    tuned.transpose(source, target, *matrix.shape)
    tuned.sum(source, matrix.size, tuned.room_for_sums(matrix.size), result)
    cl.enqueue_copy(queue, turned, target)
    cl.enqueue_copy(queue, total, result)

    np.testing.assert_array_equal(turned, matrix.T)
    np.testing.assert_allclose(total, matrix.sum(dtype=np.float64), 1e-6)
    print(f"{tuned.device.name}: the transpose is right, and the sum is {total[0]:.1f}")


if __name__ == "__main__":
    main()
