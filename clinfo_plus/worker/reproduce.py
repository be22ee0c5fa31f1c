#!/usr/bin/env python3
"""Run the cases in this folder, and exit 1 if any fails. It needs only pyopencl.

Each case is a folder. Its case.json lists the buffers and the launches of one kernel, and names
the buffer that should then equal expected.bin. A folder with no case.json is a test of the
driver, which run_test.py runs. To run only some cases, name their folders.
"""

import faulthandler
import json
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

import numpy as np
import pyopencl as cl

HERE = Path(__file__).resolve().parent
SECONDS = 3  # the cases are repeated for this long, since some faults come and go


def find_device(wanted: dict[str, Any]) -> cl.Device:
    for platform in cl.get_platforms():
        devices = platform.get_devices() if platform.name.strip() == wanted["platform"] else []
        for device in devices[wanted["position"] :][:1]:
            print(f"Device: {device.name}, driver {device.driver_version}", flush=True)
            return device
    sys.exit(f"FAIL: {wanted['platform']} does not list a device {wanted['position']}")


def make_buffers(context: cl.Context, folder: Path, case: dict[str, Any]) -> list[cl.Buffer]:
    buffers: list[cl.Buffer] = []
    for each in case["buffers"]:
        if "within" in each:
            buffers.append(buffers[each["within"]].get_sub_region(each["origin"], each["bytes"]))
        elif "file" in each:
            data = np.fromfile(folder / each["file"], np.uint8)
            buffers.append(cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=data))
        else:
            buffers.append(cl.Buffer(context, cl.mem_flags.READ_WRITE, each["bytes"]))
    return buffers


def argument(given: dict[str, Any], buffers: list[cl.Buffer]) -> Any:
    if "hex" in given:
        return bytes.fromhex(given["hex"])
    return cl.LocalMemory(given["local"]) if "local" in given else buffers[given["buffer"]]


def flaw_of(queue: cl.CommandQueue, folder: Path, timeout: float, seconds: float) -> str | None:
    case = json.loads((folder / "case.json").read_text())
    program = cl.Program(queue.context, (folder / "kernel.cl").read_text()).build(case["options"])
    kernel, expected = (
        cl.Kernel(program, case["kernel"]),
        np.fromfile(folder / "expected.bin", "u4"),
    )
    actual, times, end = np.empty_like(expected), list[float](), time.monotonic() + seconds
    while len(times) < 2 or (time.monotonic() < end and len(times) < 1000):
        for buffers in [make_buffers(queue.context, folder, case) for _ in range(case["copies"])]:
            faulthandler.dump_traceback_later(timeout, exit=True)
            start = time.perf_counter()
            for launch in case["launches"]:
                for index, given in enumerate(launch["arguments"]):
                    kernel.set_arg(index, argument(given, buffers))
                cl.enqueue_nd_range_kernel(queue, kernel, launch["global"], launch["local"])
            queue.finish()
            times.append(time.perf_counter() - start)
            cl.enqueue_copy(queue, actual, buffers[case["output"]])
            faulthandler.cancel_dump_traceback_later()
            for at in np.flatnonzero(actual != expected)[:1]:
                return f"the word at byte {4 * at} is {actual[at]:#010x}, not {expected[at]:#010x}"
        del buffers
    if min(times) > case.get("most_seconds", float("inf")):
        return f"it takes {min(times):.4f} s, and should take {case['most_seconds']:.4f} s at most"
    return None


def fails(folder: str, timeout: float) -> bool:
    """A test has a process of its own, since it may crash the driver."""
    print(f"{folder}:", flush=True)
    try:
        command = [sys.executable, str(HERE / "run_test.py"), folder]
        status = subprocess.run(command, timeout=timeout, check=False).returncode
    except subprocess.TimeoutExpired:
        print(f"FAIL: no answer within {timeout:g} s", flush=True)
        return True
    if status not in (0, 1):
        print(f"FAIL: the process ended with status {status}", flush=True)
    return status != 0


def main() -> int:
    report = json.loads((HERE / "report.json").read_text())
    tests = [fault["folder"] for fault in report["faults"] if fault["folder"]]
    named = [Path(folder).name for folder in sys.argv[1:]] or [*tests, *report["cases"]]
    ended = [fails(folder, 4 * report["timeout"]) for folder in named if folder in tests]
    failures = sum(ended)
    if ended and len(ended) == len(named):
        return 1 if failures else 0
    context = cl.Context([find_device(report["device"])])
    queue, folders = cl.CommandQueue(context), [folder for folder in named if folder not in tests]
    for folder in folders:
        print(f"{folder}: ", end="", flush=True)
        try:
            flaw = flaw_of(queue, HERE / folder, report["timeout"], SECONDS / len(folders))
        except cl.Error as error:
            flaw = str(error)
        print(f"FAIL: {flaw}" if flaw else "pass")
        failures += bool(flaw)
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
