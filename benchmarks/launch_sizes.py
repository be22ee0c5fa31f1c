"""Stencils with `launch_sizes`, over the group size left to the driver and over padding by hand."""

import argparse
import json
import math
import statistics
import subprocess
import sys
import time

from benchmarks.common import TARGETS, machine_with, subject, table

SOURCE = """
kernel void stencil1(global const float *in, global float *out, int nx, int ny, int nz)
{
    int x = get_global_id(0);
    if (x > 0 && x < nx - 1)
        out[x] = in[x - 1] + in[x + 1] - 2 * in[x];
}

kernel void stencil2(global const float *in, global float *out, int nx, int ny, int nz)
{
    int x = get_global_id(0), y = get_global_id(1), i = y * nx + x;
    if (x > 0 && x < nx - 1 && y > 0 && y < ny - 1)
        out[i] = in[i - 1] + in[i + 1] + in[i - nx] + in[i + nx] - 4 * in[i];
}

kernel void stencil3(global const float *in, global float *out, int nx, int ny, int nz)
{
    int x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
    int i = (z * ny + y) * nx + x, plane = nx * ny;
    if (x > 0 && x < nx - 1 && y > 0 && y < ny - 1 && z > 0 && z < nz - 1)
        out[i] = in[i - 1] + in[i + 1] + in[i - nx] + in[i + nx] + in[i - plane] + in[i + plane]
                 - 6 * in[i];
}
"""
# By dimensions: round sides, primes, and powers of two with a halo.
SIDES = {
    1: (65536, 1000000, 4194304, 65537, 1048573, 65538, 4194306),
    2: (256, 1000, 2048, 257, 1021, 258, 1026, 2050),
    3: (64, 100, 256, 67, 127, 66, 130, 258),
}
USUAL_GROUPS = {1: (256,), 2: (16, 16), 3: (8, 8, 4)}
ROUNDS, BATCH_SECONDS = 31, 0.003


def ratios(id: str) -> list[list[object]]:
    """This loads the driver, so it runs in a process of its own."""
    import numpy as np
    import pyopencl as cl

    import clinfo_plus
    from clinfo_plus.api import launch

    device = clinfo_plus.load().device(id)
    context = cl.Context([device.to_pyopencl()])
    queue, program = cl.CommandQueue(context), cl.Program(context, SOURCE).build()

    def run(kernel: cl.Kernel, sizes: tuple, launches: int) -> float:
        start = time.perf_counter()
        for _ in range(launches):
            cl.enqueue_nd_range_kernel(queue, kernel, *sizes)
        queue.finish()
        return time.perf_counter() - start

    rows = []
    for items in ((side,) * count for count, sides in SIDES.items() for side in sides):
        kernel = cl.Kernel(program, f"stencil{len(items)}")
        data = np.random.default_rng(1).random(math.prod(items), np.float32)
        arrays = [cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=data) for _ in range(2)]
        kernel.set_args(*arrays, *map(np.int32, (*items, 1, 1)[:3]))
        by_hand = launch.padded(items, USUAL_GROUPS[len(items)])
        choices, results = ((items, None), device.launch_sizes(items, kernel=kernel), by_hand), []
        for sizes in choices:
            cl.enqueue_copy(queue, arrays[1], data)
            run(kernel, sizes, 1)
            results.append(np.empty_like(data))
            cl.enqueue_copy(queue, results[-1], arrays[1])
        assert np.allclose(results[0], results[1:], atol=1e-5), f"the launches of {items} disagree"
        launches = math.ceil(BATCH_SECONDS / run(kernel, choices[1], 1))
        turns = [[run(kernel, sizes, launches) for sizes in choices] for _ in range(ROUNDS)]
        padded, group = choices[1]
        gains = (statistics.median(turn[n] / turn[1] for turn in turns) for n in (0, 2))
        rows.append([items, group, math.prod(padded) / math.prod(items) - 1, *gains])
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("target", nargs="?", choices=TARGETS, default="pocl")
    parser.add_argument("--device", help="use this device of the current profile instead")
    options = parser.parse_args()
    if options.device:
        print(json.dumps(ratios(options.device)))
        return
    with machine_with(options.target) as machine:
        machine.run("probe", "--only", "simd_width", "--only", "shapes")
        command = [sys.executable, "-m", __spec__.name, "--device", subject(machine)["id"]]
        rows = json.loads(subprocess.check_output(command, env=machine.environment))
    table(
        ("Range", "Group", "Padding", "Speed over the driver's choice", "Over padding by hand"),
        (
            [
                "×".join(map(str, items)),
                "×".join(map(str, group)),
                f"{padding:.1%}",
                *(f"{gain:.2f}" for gain in gains),
            ]
            for items, group, padding, *gains in rows
        ),
    )


if __name__ == "__main__":
    main()
