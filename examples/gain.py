"""What launch_sizes and clp_transpose.cl are worth, beside the usual code.

python examples/gain.py [DEVICE]
"""

import functools
from collections.abc import Callable

import numpy as np
import pyopencl as cl
from devices import compare, run_on_chosen_device
from tuned import Tuned

import clinfo_plus

SOURCE = """
kernel void square(global const float *in, global float *out, uint count)
{
    uint i = get_global_id(0);
    if (i < count)
        out[i] = in[i] * in[i];
}

kernel void tiled(global const float *in, global float *out, uint side)
{
    local float tile[32][33];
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
    group = min(256, device.launch.max_group_size)
    program = cl.Program(queue.context, SOURCE).build([f"-DHEIGHT={group // 32}"])
    square, tiled = (cl.Kernel(program, name) for name in ("square", "tiled"))

    def race(title: str, data: np.ndarray, wanted: np.ndarray, ways: dict[str, Callable]) -> None:
        runs, flags, found = {}, cl.mem_flags.COPY_HOST_PTR, np.empty_like(data)
        for name, way in ways.items():
            source, target = (cl.Buffer(queue.context, flags, hostbuf=data) for _ in range(2))
            runs[name] = functools.partial(way, source, target, np.uint32(len(data)))
            runs[name]()
            cl.enqueue_copy(queue, found, target)
            assert np.array_equal(found, wanted), f"{name} gave a wrong answer"
        compare(title, queue, runs)

    row = np.arange(PRIME, dtype=np.float32) % 1000
    sizes = {
        "the driver's choice": ((PRIME,), None),
        "padded by hand": ((-(-PRIME // group) * group,), (group,)),
        "launch_sizes": device.launch_sizes(PRIME, kernel=square),
    }
    ways = {name: functools.partial(square, queue, *each) for name, each in sizes.items()}
    race("prime size", row, row * row, ways)

    matrix = np.arange(SIDE * SIDE, dtype=np.float32).reshape(SIDE, SIDE)
    tuned, shape = Tuned(queue, np.float32, device.build_options()), (32, group // 32)
    ways = {
        "a padded tile": functools.partial(tiled, queue, (SIDE, SIDE // 32 * shape[1]), shape),
        "clp_transpose": lambda source, target, _: tuned.transpose(source, target, SIDE, SIDE),
    }
    race("transpose", matrix, matrix.T, ways)


if __name__ == "__main__":
    run_on_chosen_device(main)
