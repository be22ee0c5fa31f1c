"""A mean and a standard deviation. It runs the same with a current profile, a stale one or none.

python examples/anywhere.py        # $PYOPENCL_CTX chooses the device
"""

from pathlib import Path

import numpy as np
import pyopencl as cl

import clinfo_plus

HEADER = Path(clinfo_plus.include_dir(), "clinfo_plus.cl").read_text()
SOURCE = """
#ifdef CLP_GROUP_SUM_DOUBLE
#define real double
#define group_sum clp_group_sum_double
#else
#define real float
#define group_sum clp_group_sum
#endif

/* For each group, the sum of its values and that of their squares. */
kernel void moments(global const float *in, global float *sums, uint count, local real *scratch)
{
    real x = get_global_id(0) < count ? in[get_global_id(0)] : 0;
    real sum = group_sum(x, scratch), squares = group_sum(x * x, scratch);
    if (get_local_id(0) == 0) {
        sums[2 * get_group_id(0)] = sum;
        sums[2 * get_group_id(0) + 1] = squares;
    }
}
"""
COUNT = 29122

context = cl.create_some_context(interactive=False)
queue = cl.CommandQueue(context)
device = clinfo_plus.for_device(queue)

program = cl.Program(context, HEADER + SOURCE).build(device.build_options(minimal=True))
kernel = cl.Kernel(program, "moments")
(items,), (group,) = device.launch_sizes(COUNT, kernel=kernel, local_bytes=8)

values = np.random.default_rng(1).normal(3, 2, COUNT).astype(np.float32)
sums = np.empty((items // group, 2), np.float32)
source = cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=values)
target = cl.Buffer(context, cl.mem_flags.WRITE_ONLY, sums.nbytes)
kernel(queue, (items,), (group,), source, target, np.uint32(COUNT), cl.LocalMemory(8 * group))
cl.enqueue_copy(queue, sums, target)

mean, mean_square = sums.sum(axis=0, dtype=np.float64) / COUNT
deviation = np.sqrt(mean_square - mean**2)
np.testing.assert_allclose([mean, deviation], [values.mean(), values.std()], 1e-5)
print(f"{device.name} ({device.status}): mean {mean:.3f}, standard deviation {deviation:.3f}")
