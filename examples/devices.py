"""What the Python examples share: opening the profile's device, and timing a kernel."""

import sys
import time
from collections.abc import Callable

import pyopencl as cl

import clinfo_plus


def open_context(profile: clinfo_plus.Profile, device: clinfo_plus.Device) -> cl.Context:
    """Names are not enough to find a device: two drivers can give one name to different devices."""
    for live in (each for platform in cl.get_platforms() for each in platform.get_devices()):
        try:
            if profile.device(live) == device:
                return cl.Context([live])
        except clinfo_plus.Error:
            continue
    raise clinfo_plus.NotFoundError(f"{device.id} is in the profile, but no driver lists it")


def compare(name: str, queue: cl.CommandQueue, *runs: Callable[[], object]) -> None:
    """Time a run without the profile and one with it, in turns."""
    best = [float("inf")] * len(runs)
    for _ in range(7):
        for index, run in enumerate(runs):
            queue.finish()
            start = time.perf_counter()
            run()
            queue.finish()
            best[index] = min(best[index], (time.perf_counter() - start) * 1000)
    before, after = best
    print(f"{name}: {before:.3f} ms, then {after:.3f} ms: {before / after:.2f} times as fast")


def run_on_chosen_device(main: Callable[[clinfo_plus.Device, cl.CommandQueue], None]) -> None:
    try:
        profile = clinfo_plus.load()
        device = profile.device(sys.argv[1] if sys.argv[1:] else None)
        context = open_context(profile, device)  # Intel's runtime frees one that is not held
        main(device, cl.CommandQueue(context))
    except clinfo_plus.Error as error:
        print(error, file=sys.stderr)
        sys.exit(error.exit_code)
