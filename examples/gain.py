"""What the profile is worth: two kernels as first written, and as the profile steers them.

python examples/gain.py [DEVICE]
"""

import functools
from collections.abc import Callable

import numpy as np
import pyopencl as cl
from devices import compare, run_on_chosen_device

import clinfo_plus

SOURCE = """
kernel void square(global const float *in, global float *out, uint count)
{
    uint i = get_global_id(0);
    if (i < count)
        out[i] = in[i] * in[i];
}

kernel void naive(global const float *in, global float *out, uint side)
{
    uint x = get_global_id(0), y = get_global_id(1);
    out[x * side + y] = in[y * side + x];
}

/* A quick profile has no padding, and a device without banks needs none. */
#if defined(CLINFO_PLUS_LOCAL_MEMORY_PADDING_FLOAT)
#define PADDING CLINFO_PLUS_LOCAL_MEMORY_PADDING_FLOAT
#elif defined(CLINFO_PLUS_LOCAL_MEMORY_BANKS)
#define PADDING (CLINFO_PLUS_LOCAL_MEMORY_BANK_BYTES / 4)
#else
#define PADDING 0
#endif

kernel void tiled(global const float *in, global float *out, uint side)
{
    local float tile[32][32 + PADDING];
    uint x = get_local_id(0), left = 32 * get_group_id(0), top = 32 * get_group_id(1);
    for (uint y = get_local_id(1); y < 32; y += HEIGHT)
        tile[y][x] = in[(top + y) * side + left + x];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint y = get_local_id(1); y < 32; y += HEIGHT)
        out[(left + y) * side + top + x] = tile[x][y];
}
"""
PRIME, SIDE = 4194301, 4096


def main(device: clinfo_plus.Device, queue: cl.CommandQueue) -> None:
    height = min(8, device.launch.max_group_size // 32)
    options = [*device.build_options(stable=True), f"-DHEIGHT={height}"]
    program = cl.Program(queue.context, SOURCE).build(options)
    square, naive, tiled = (cl.Kernel(program, name) for name in ("square", "naive", "tiled"))

    def checked(kernel: cl.Kernel, sizes: tuple, data: np.ndarray, wanted: np.ndarray) -> Callable:
        flags = cl.mem_flags.COPY_HOST_PTR
        source, target = (cl.Buffer(queue.context, flags, hostbuf=data) for _ in range(2))
        run = functools.partial(kernel, queue, *sizes, source, target, np.uint32(len(data)))
        run()
        found = np.empty_like(data)
        cl.enqueue_copy(queue, found, target)
        assert np.array_equal(found, wanted), "the kernel gave a wrong answer"
        return run

    row = np.arange(PRIME, dtype=np.float32) % 1000
    choices = ((PRIME,), None), device.launch_sizes(PRIME)
    compare("prime size", queue, *(checked(square, sizes, row, row * row) for sizes in choices))

    matrix = np.arange(SIDE * SIDE, dtype=np.float32).reshape(SIDE, SIDE)
    before = checked(naive, ((SIDE, SIDE), None), matrix, matrix.T)
    after = checked(tiled, ((SIDE, SIDE // 32 * height), (32, height)), matrix, matrix.T)
    compare("transpose", queue, before, after)


if __name__ == "__main__":
    run_on_chosen_device(main)
