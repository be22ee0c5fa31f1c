"""clp_transpose.cl and clp_reduce.cl, over the profile's rates. `benchmarks.kernels` runs this."""

import functools
import math
from collections.abc import Callable, Iterator

import numpy as np
import pyopencl as cl
import pyopencl.array

import clinfo_plus
from benchmarks.common import table
from examples.devices import best_times, run_on_chosen_device
from examples.tuned import Tuned

BATCH = 10  # launches, so that the host's clock sees little else


def main(device: clinfo_plus.Device, queue: cl.CommandQueue) -> None:
    choices = {
        "no options": [],
        "stable": device.build_options(stable=True),
        "full": device.build_options(),
    }
    size = device.evidence("reduction.gbps")["bytes"]

    def row(
        title: str, moved: int, rate: float, runs: dict[str, Callable[[], object]]
    ) -> list[str]:
        batches = {
            name: lambda run=run: [run() for _ in range(BATCH)] for name, run in runs.items()
        }
        rates = (BATCH * moved / seconds / 1e9 for seconds in best_times(queue, batches).values())
        cells = [f"{found:.4g} ({found / rate:.2f})" for found in rates]
        return [title, f"{rate:g}", *cells, *["–"] * (len(choices) + 1 - len(cells))]

    def rows(dtype: np.dtype, rate: float) -> Iterator[list[str]]:
        data = np.random.default_rng(1).random(size // dtype.itemsize, dtype)
        source, target = (pyopencl.array.to_device(queue, data) for _ in range(2))
        kernels = {name: Tuned(queue, dtype, options) for name, options in choices.items()}
        side, power = math.isqrt(data.size) // 64 * 64, 1 << math.isqrt(data.size).bit_length() - 1
        tall = data.size // 4096 // 64 * 64
        for shape in ((side, side), (power, power), (tall, 4096), (side - 1, side - 3)):
            runs = {
                name: functools.partial(tuned.transpose, source.data, target.data, *shape)
                for name, tuned in kernels.items()
            }
            count = math.prod(shape)
            yield row(f"transpose {dtype} {shape}", 2 * count * dtype.itemsize, rate, runs)
            assert (
                target.get()[:count].reshape(shape[::-1]) == data[:count].reshape(shape).T
            ).all()
        sums = kernels["full"].room_for_sums(data.size)
        runs = {
            name: functools.partial(tuned.sum, source.data, data.size, sums, target.data)
            for name, tuned in kernels.items()
        }
        theirs = functools.partial(pyopencl.array.sum, source)
        yield row(f"sum {dtype}", data.nbytes, device.reduction.gbps, {**runs, "pyopencl": theirs})
        assert math.isclose(target[:1].get()[0], data.sum(dtype=np.float64), rel_tol=1e-6)

    types = {"float32": device.transpose.gbps, "float64": device.transpose.double.gbps}
    table(
        [f"{device.name}, GB/s", "Profile", *choices, "pyopencl.array.sum"],
        (each for name, rate in types.items() if rate for each in rows(np.dtype(name), rate)),
    )


if __name__ == "__main__":
    run_on_chosen_device(main)
