"""Other programs' rates for the same work. Each is its best of many, as ours are.

Run as a program, this prints one peer's rates as JSON, so that no two share a process.
"""

import ctypes
import json
import math
import os
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import numpy as np

Rates = dict[str, float]


def _gbps(moved: int, action: Callable[[], object], repeats: int = 7) -> float:
    def once() -> float:
        start = time.perf_counter()
        action()
        return time.perf_counter() - start

    return moved / min(once() for _ in range(repeats)) / 1e9


def _squares(size: int) -> dict[str, tuple[type, int]]:
    """Sides like ours: odd multiples of 64."""
    types = {"float": np.float32, "double": np.float64}
    sides = {name: math.isqrt(size // np.dtype(kind).itemsize) for name, kind in types.items()}
    return {name: (types[name], ((side // 64 - 1) | 1) * 64) for name, side in sides.items()}


def numpy(size: int, _device: str) -> Rates:
    rates = {"sum": _gbps(size, np.ones(size // 4, np.float32).sum)}
    for name, (dtype, side) in _squares(size).items():
        a, b = np.ones((2, side, side), dtype)
        rates[name] = _gbps(2 * a.nbytes, lambda a=a, b=b: np.copyto(b, a.T), 3)
    return rates


def memcpy(size: int, _device: str) -> Rates:
    cores = len(os.sched_getaffinity(0))
    source, target = np.ones((2, cores, size // cores), np.uint8)

    def part(core: int) -> None:
        ctypes.memmove(target[core].ctypes.data, source[core].ctypes.data, size // cores)

    with ThreadPoolExecutor(cores) as pool:
        return {"copy": _gbps(2 * size, lambda: list(pool.map(part, range(cores))), 15)}


def pyopencl(size: int, device: str) -> Rates:
    import pyopencl as cl
    from pyopencl import array

    devices = [d for p in cl.get_platforms() for d in p.get_devices() if d.name.strip() == device]
    queue = cl.CommandQueue(cl.Context(devices[:1]))
    ones = array.to_device(queue, np.ones(size // 4, np.float32))
    return {"sum": _gbps(size, lambda: array.sum(ones).finish())}


def _cuda_gbps(moved: int, action: Callable[[], object]) -> float:
    """By the GPU's timer, behind a launch of the same, so that Python's overhead is not counted."""
    import torch

    times = []
    for _ in range(200):
        start, end = (torch.cuda.Event(enable_timing=True) for _ in range(2))
        action()
        start.record()
        action()
        end.record()
        end.synchronize()
        times.append(start.elapsed_time(end))
    return moved / min(times) / 1e6


def torch(size: int, _device: str) -> Rates:
    import torch

    a, b = torch.rand(2, size // 4, device="cuda")
    return {"copy": _cuda_gbps(2 * size, lambda: b.copy_(a)), "sum": _cuda_gbps(size, a.sum)}


def cublas(size: int, _device: str) -> Rates:
    import cupy
    from cupy import cublas

    rates = {}
    for name, (dtype, side) in _squares(size).items():
        a, b = (cupy.asfortranarray(cupy.random.random((side, side), dtype)) for _ in range(2))
        rates[name] = _cuda_gbps(
            2 * a.nbytes, lambda a=a, b=b: cublas.geam("T", "N", 1.0, a, 0.0, b, out=b)
        )
        assert (b == a.T).all()
    return rates


if __name__ == "__main__":
    print(json.dumps(globals()[sys.argv[1]](int(sys.argv[2]), sys.argv[3])))
