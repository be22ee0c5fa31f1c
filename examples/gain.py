"""What the profile is worth: two kernels as first written, and as the profile steers them.

python examples/gain.py [DEVICE]
"""

import sys

import numpy as np
import pyopencl as cl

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


def timed(
    queue: cl.CommandQueue, kernel: cl.Kernel, sizes: tuple, data: np.ndarray, wanted: np.ndarray
) -> float:
    """The best of five launches in milliseconds, if the answer is right."""
    flags = cl.mem_flags.COPY_HOST_PTR
    source, target = (cl.Buffer(queue.context, flags, hostbuf=data) for _ in range(2))
    events = [kernel(queue, *sizes, source, target, np.uint32(len(data))) for _ in range(5)]
    found = np.empty_like(data)
    cl.enqueue_copy(queue, found, target)
    assert np.array_equal(found, wanted), "the kernel gave a wrong answer"
    return min(event.profile.end - event.profile.start for event in events) / 1e6


def main() -> None:
    profile = clinfo_plus.load()
    device = profile.device(sys.argv[1] if sys.argv[1:] else None)
    live = (each for platform in cl.get_platforms() for each in platform.get_devices())
    named = [each for each in live if each.name.strip() == device.name]
    if not named:
        raise clinfo_plus.NotFoundError(f"{device.id} is in the profile, but no driver lists it")
    context = cl.Context(named[:1])
    queue = cl.CommandQueue(context, properties=cl.command_queue_properties.PROFILING_ENABLE)
    height = min(8, device.launch.max_group_size // 32)
    program = cl.Program(context, SOURCE).build([*device.build_options(), f"-DHEIGHT={height}"])
    square, naive, tiled = (cl.Kernel(program, name) for name in ("square", "naive", "tiled"))

    row = np.arange(PRIME, dtype=np.float32) % 1000
    before = timed(queue, square, ((PRIME,), None), row, row * row)
    after = timed(queue, square, device.launch_sizes(PRIME), row, row * row)
    print(f"prime size: {before:.3f} ms, then {after:.3f} ms: {before / after:.1f} times as fast")

    matrix = np.arange(SIDE * SIDE, dtype=np.float32).reshape(SIDE, SIDE)
    before = timed(queue, naive, ((SIDE, SIDE), None), matrix, matrix.T)
    after = timed(queue, tiled, ((SIDE, SIDE // 32 * height), (32, height)), matrix, matrix.T)
    print(f"transpose: {before:.3f} ms, then {after:.3f} ms: {before / after:.1f} times as fast")


if __name__ == "__main__":
    try:
        main()
    except clinfo_plus.Error as error:
        print(error, file=sys.stderr)
        sys.exit(error.exit_code)
