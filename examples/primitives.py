"""What clinfo_plus.cl is worth: the kernels of primitives.cl, beside the usual code.

python examples/primitives.py [DEVICE]
"""

import functools
from pathlib import Path

import numpy as np
import pyopencl as cl
from devices import compare, run_on_chosen_device

import clinfo_plus

SOURCE = Path(__file__).with_suffix(".cl").read_text()
USUAL = Path(__file__).with_name("usual.cl").read_text()
HEADER = Path(clinfo_plus.include_dir(), "clinfo_plus.cl").read_text()
BINS, LENGTH = 4096, 2048


def main(device: clinfo_plus.Device, queue: cl.CommandQueue) -> None:
    atomics = device.primitives.atomic_add_float.method is not None
    common = ["-DHAVE_ATOMICS"] * atomics + ["-DZINK"] * device.name.startswith("zink")
    # The minimal options leave the language to the program. These kernels are right in any.
    tuned = [*device.build_options(minimal=True), device.get("primitives.options", "")]
    choices = {"usual code": (USUAL, []), "no profile": (HEADER, []), "profile": (HEADER, tuned)}
    programs = {
        title: cl.Program(queue.context, header + SOURCE).build(common + options)
        for title, (header, options) in choices.items()
    }
    group, random = min(256, device.launch.max_group_size), np.random.default_rng(1)
    rows = 1 << (12 if device.type == "cpu" else 16)
    scratch = cl.LocalMemory(4 * group)

    def upload(array: np.ndarray) -> cl.Buffer:
        return cl.Buffer(queue.context, cl.mem_flags.COPY_HOST_PTR, hostbuf=array)

    def run(name: str, inputs: list[np.ndarray], wanted: np.ndarray, *more: object) -> None:
        runs, buffers = {}, [*map(upload, inputs)]
        for title, program in programs.items():
            found = np.zeros(wanted.shape, np.float32)
            out, kernel = upload(found), cl.Kernel(program, name)
            sizes = (rows * group,), (group,)
            runs[title] = functools.partial(kernel, queue, *sizes, *buffers, out, *more)
            runs[title]()
            cl.enqueue_copy(queue, found, out)
            assert np.allclose(found, wanted, 1e-3, 1e-3), f"{name} gave a wrong answer"
        compare(name.replace("_", " "), queue, runs)

    values = random.random((rows, group), np.float32)
    if atomics:
        bins = random.integers(BINS, size=values.size, dtype=np.uint32)
        run("weighted_histogram", [bins, values], np.bincount(bins, values.ravel(), BINS))

    matrix = random.integers(-128, 128, (rows, LENGTH), np.int8)
    vector, scales = matrix[0].copy(), random.random(rows, np.float32)
    product = np.einsum("ij,j", matrix, vector, dtype=np.int32) * scales
    run("matrix_times_vector", [matrix, vector, scales], product, np.uint32(LENGTH // 4), scratch)

    normal = (values - values.mean(axis=1, keepdims=True)) / values.std(axis=1, keepdims=True)
    run("normalise_rows", [values], normal, scratch)


if __name__ == "__main__":
    run_on_chosen_device(main)
