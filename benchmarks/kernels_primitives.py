"""Each primitive of clinfo_plus.cl, over the usual code. `benchmarks.kernels` runs this."""

import functools
import random
import statistics
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import pyopencl as cl

import clinfo_plus
from benchmarks.common import table
from clinfo_plus.probes.primitives import key
from clinfo_plus.probes.primitives.table import OLD_LANGUAGE, PRIMITIVES
from clinfo_plus.profile.kinds import variable
from examples import devices

USUAL = Path(devices.__file__).with_name("usual.cl").read_text()
HEADER = Path(clinfo_plus.include_dir(), "clinfo_plus.cl").read_text()
SOURCE = """
#define SCATTER(T)                                                              \\
    kernel void scatter_##T(global const uint *in, global T *out, uint mask)    \\
    {                                                                           \\
        clp_atomic_add_##T(out + (in[get_global_id(0)] & mask), 1);             \\
    }
#define SUMS(name, T)                                                           \\
    kernel void sums_##T(global const uint *in, global T *out, local T *room)   \\
    {                                                                           \\
        T x = in[get_global_id(0)] & 7, total = 0;                              \\
        for (uint round = 0; round < 4 * get_work_dim(); round++)               \\
            total += name(x + round, room);                                     \\
        out[get_global_id(0)] = total;                                          \\
    }
SCATTER(float) SUMS(clp_group_sum, float)
#ifdef DOUBLES
SCATTER(double) SUMS(clp_group_sum_double, double)
#endif

kernel void dots(global const int *in, global int *out, uint rounds)
{
    int a = in[get_global_id(0)], b = ~a;
    char4 weights = as_char4(a);
    for (uint round = 0; round < rounds; round++) {
        a = clp_dot4(as_char4(b), weights, a & 0xffffff);
        b = clp_dot4(as_char4(a), weights, b & 0xffffff);
    }
    out[get_global_id(0)] = a ^ b;
}
"""
CELLS, GROUPS, TURNS = (12, 16, 20, 24), (16, 32, 64, 256, 1024), 15


def builds(device: clinfo_plus.Device) -> dict[str, tuple[str, list[str]]]:
    stable = device.build_options(stable=True)
    found = {
        "usual": (USUAL, ["-DZINK"] * device.name.startswith("zink")),
        "no profile": (HEADER, []),
        "minimal": (HEADER, device.build_options(minimal=True)),
        "stable": (HEADER, stable),
        "stable, then CL1.2": (HEADER, [*stable, OLD_LANGUAGE]),
    }
    # Of the other methods, those that need no newer language.
    right = {name: device.evidence(key(name)).get("right", ()) for name in PRIMITIVES}
    for method in dict.fromkeys(m for each in right.values() for m in each if m != "portable"):
        macros = [f"-D{variable(key(n))}_{method.upper()}" for n in right if method in right[n]]
        found[f"{method} in CL1.2"] = HEADER, [*macros, OLD_LANGUAGE]
    return found


def main(device: clinfo_plus.Device, queue: cl.CommandQueue) -> None:
    doubles, programs = device.atomics.int64 and device.fp64.supported, {}
    for title, (header, options) in builds(device).items():
        try:
            program = cl.Program(queue.context, header + SOURCE)
            programs[title] = program.build([*options, *["-DDOUBLES"] * doubles])
        except cl.RuntimeError:
            if not title.endswith(" in CL1.2"):
                raise
    items = 1 << (20 if device.reported.unified_memory else 24)
    data = np.random.default_rng(1).integers(0, 2**32, items, np.uint32)
    source = cl.Buffer(queue.context, cl.mem_flags.COPY_HOST_PTR, hostbuf=data)
    zeros = np.zeros(1 << max(CELLS), np.uint64)
    out = cl.Buffer(queue.context, cl.mem_flags.COPY_HOST_PTR, hostbuf=zeros)
    limit = min(device.reported.max_group_size, device.launch.max_group_size * 4)

    def gains(name: str, group: int, argument: object) -> Iterator[str]:
        runs: dict[str, Callable[[], object]] = {}
        answers, found = set(), np.empty_like(zeros)
        for title, program in programs.items():
            kernel = cl.Kernel(program, name)
            runs[title] = functools.partial(
                kernel, queue, (items,), (group,), source, out, argument
            )
            cl.enqueue_copy(queue, out, zeros)
            runs[title]()
            cl.enqueue_copy(queue, found, out)
            answers.add(hash(found.tobytes()))
        assert len(answers) == 1, f"the builds of {name} disagree"
        # In a fixed order, each build would always find the caches as one other left them.
        orders = (dict(random.sample([*runs.items()], len(runs))) for _ in range(TURNS))
        turns = [devices.best_times(queue, order, 2) for order in orders]
        for title in [*runs][1:]:
            yield f"{statistics.median(turn['usual'] / turn[title] for turn in turns):.2f}"

    def rows() -> Iterator[list[str]]:
        group = min(256, device.launch.max_group_size)
        for element, size in (("float", 4), ("double", 8))[: 1 + doubles]:
            for bits in CELLS:
                mask = np.uint32(2**bits - 1)
                yield [f"add {element}, 2^{bits} cells", *gains(f"scatter_{element}", group, mask)]
            for each in (each for each in GROUPS if each <= limit):
                room = cl.LocalMemory(size * each)
                yield [f"sum of {each} {element}s", *gains(f"sums_{element}", each, room)]
        yield ["dot4", *gains("dots", group, np.uint32(16 if items < 1 << 24 else 256))]

    table([device.name, *[*programs][1:]], rows())


if __name__ == "__main__":
    devices.run_on_chosen_device(main)
