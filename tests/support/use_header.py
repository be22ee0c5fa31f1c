"""Use clinfo_plus.cl as a program would, once for each line of build options on stdin.

The arguments are a device, and more work-group sizes to try. For each line it prints the method of
clp_group_sum, and fails if anything is wrong.
"""

import math
import os
import sys
import warnings

import numpy as np
import pyopencl as cl

import clinfo_plus
from examples.devices import run_on_chosen_device

# The file comes before the source: some compilers cannot open files.
SOURCE = """
size_t place(void)
{
    return (get_global_id(2) * get_global_size(1) + get_global_id(1)) * get_global_size(0) +
           get_global_id(0);
}
kernel void sum_floats(global float *data, global float *more, local float *scratch)
{
    data[place()] = clp_group_sum(data[place()], scratch);
    more[place()] = clp_group_sum(1000, scratch);
}
#ifdef CLP_GROUP_SUM_DOUBLE
kernel void sum_doubles(global double *data, global double *more, local double *scratch)
{
    data[place()] = clp_group_sum_double(data[place()], scratch);
    more[place()] = clp_group_sum_double(1000, scratch);
}
#endif
kernel void group_sum_method(global int *which)
{
    *which = 0
#ifdef CLP_GROUP_SUM_BY_PORTABLE
        + 1
#elif defined(CLP_GROUP_SUM_BY_SERIAL)
        + 2
#elif defined(CLP_GROUP_SUM_BY_SUB_GROUPS)
        + 3
#elif defined(CLP_GROUP_SUM_BY_STANDARD)
        + 4
#endif
        ;
}
kernel void dots(global const char4 *a, global const char4 *b, global int *sums)
{
    size_t i = get_global_id(0);
    sums[i] = clp_dot4(a[i], b[i], sums[i]);
}
#ifdef ATOMICS
kernel void add_floats(global float *cell, global float *olds)
{
    olds[get_global_id(0)] = clp_atomic_add_float(cell, -0.5f);
}
#ifdef CLP_ATOMIC_ADD_DOUBLE
kernel void add_doubles(global double *cell, global double *olds)
{
    olds[get_global_id(0)] = clp_atomic_add_double(cell, -0.5);
}
#endif
#endif
"""


def main(known, queue):
    warnings.simplefilter("ignore")
    device, context, random = queue.device, queue.context, np.random.default_rng(1)
    released = os.environ.get("TEST_INCLUDE_DIR")
    folder = released or clinfo_plus.include_dir()
    with open(f"{folder}/clinfo_plus.cl") as file:
        source = file.read() + SOURCE

    def run(kernel, items, group, arrays, *more):
        buffers = [cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=a) for a in arrays]
        kernel(queue, items, group, *buffers, *more)
        results = [np.empty_like(array) for array in arrays]
        for result, buffer in zip(results, buffers, strict=True):
            cl.enqueue_copy(queue, result, buffer)
        return results

    def check_sums(kernel, dtype, shapes):
        limits, width = np.finfo(dtype), np.dtype(dtype).itemsize
        largest = kernel.get_work_group_info(cl.kernel_work_group_info.WORK_GROUP_SIZE, device)
        largest = min(largest, device.local_mem_size // (2 * width), 4096)
        shapes = [*shapes, *((int(n),) for n in sys.argv[2:]), (largest,)]
        for shape in (shape for shape in shapes if math.prod(shape) <= largest):
            size, items = math.prod(shape), (*shape[:-1], 2 * shape[-1])
            # Whole numbers, as wide as the type can add exactly.
            data = random.integers(0, 2**limits.nmant // size, (2, size)).astype(dtype)
            found, more = run(kernel, items, shape, [data, data], cl.LocalMemory(width * size))
            assert (found == data.sum(axis=1, keepdims=True)).all(), (line, shape)
            assert (more == 1000 * size).all(), (line, shape)
        # A driver adds in vectors only where the group's width suits it.
        tall = 1, min(largest, device.max_work_item_sizes[1])
        for shape in () if released else ((largest,), (largest - 1,), tall):
            tenths = np.full(size := math.prod(shape), 0.1, dtype)
            found, _ = run(kernel, shape, shape, [tenths, tenths], cl.LocalMemory(width * size))
            error = np.abs(found.astype(np.float64) / (size * float(tenths[0])) - 1).max()
            assert error < (2e-6 if width == 4 else 4e-15), (line, shape, error)
        for first, second in ((np.inf, 1), (np.inf, -np.inf), (np.nan, 1), (limits.max, -1)):
            data = np.array([first, second], dtype)
            found, _ = run(kernel, (2,), (2,), [data, data], cl.LocalMemory(width * 2))
            assert np.array_equal(found, [dtype(first + second)] * 2, equal_nan=True), (line, data)

    for line in sys.stdin:
        program = cl.Program(context, source).build(
            line.split() + ["-DATOMICS"] * known.atomics.int32
        )
        check_sums(cl.Kernel(program, "sum_floats"), np.float32, [(1,), (7, 3), (4, 3, 3), (200,)])
        if known.fp64.supported and not released:
            check_sums(cl.Kernel(program, "sum_doubles"), np.float64, [(4, 3, 3)])

        a, b = random.integers(-128, 128, (2, 64, 4), np.int8)
        a[0] = b[0] = -128
        start = np.full(64, 2**31 - 1, np.int32)
        *_, found = run(cl.Kernel(program, "dots"), (64,), (1,), [a, b, start])
        assert (found == start + (a.astype(np.int32) * b).sum(axis=1, dtype=np.int32)).all(), line

        adders = {"add_floats": np.float32} if known.atomics.int32 else {}
        adders |= (
            {"add_doubles": np.float64} if known.atomics.int64 and known.fp64.supported else {}
        )
        for name, dtype in adders.items():
            arrays = [np.full(1, 10, dtype), np.zeros(64, dtype)]
            [total], olds = run(cl.Kernel(program, name), (64,), (16,), arrays)
            assert [total, *sorted(olds)] == [10 - 0.5 * n for n in range(64, -1, -1)], (line, name)
        [[which]] = run(cl.Kernel(program, "group_sum_method"), (1,), (1,), [np.zeros(1, np.int32)])
        print(("another", "portable", "serial", "sub_groups", "standard")[which])


if __name__ == "__main__":
    run_on_chosen_device(main)
