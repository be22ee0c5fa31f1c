"""What the examples that measure a gain share: opening the profile's device, and timing."""

import sys
import time
from collections.abc import Callable, Mapping

import pyopencl as cl

import clinfo_plus


def best_times(
    queue: cl.CommandQueue, runs: Mapping[str, Callable[[], object]], turns: int = 7
) -> dict[str, float]:
    """Each one's seconds. They take turns, so that a change of the device's clock favours none."""
    best = dict.fromkeys(runs, float("inf"))
    for _ in range(turns):
        for name, run in runs.items():
            queue.finish()
            start = time.perf_counter()
            run()
            queue.finish()
            best[name] = min(best[name], time.perf_counter() - start)
    return best


def compare(title: str, queue: cl.CommandQueue, runs: Mapping[str, Callable[[], object]]) -> None:
    """The first run is the usual code."""
    (first, usual), *others = best_times(queue, runs).items()
    gains = (f"{name} {usual / seconds:.2f} times as fast" for name, seconds in others)
    print(f"{title}: {first} {usual * 1000:.3f} ms", *gains, sep="; ")


def run_on_chosen_device(main: Callable[[clinfo_plus.Device, cl.CommandQueue], None]) -> None:
    try:
        device = clinfo_plus.load().device(sys.argv[1] if sys.argv[1:] else None)
        context = cl.Context([device.to_pyopencl()])  # Intel's runtime frees one that is not held
        main(device, cl.CommandQueue(context))
    except clinfo_plus.Error as error:
        print(error, file=sys.stderr)
        sys.exit(error.exit_code)
