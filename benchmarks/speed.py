"""Our rates and times beside each peer that is present, on one device, in one run."""

import argparse
import importlib.util
import json
import os
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator

from benchmarks.common import TARGETS, machine_with, subject, table
from clinfo_plus.profile.catalog import VALUES
from tests.support.machine import Machine, value

# A peer, the modules that it needs, and whether it suits a GPU, a CPU or both.
PEERS = {
    "numpy": (["numpy"], {"cpu"}),
    "memcpy": ([], {"cpu"}),
    "pyopencl": (["pyopencl", "mako"], {"cpu", "gpu"}),
    "torch": (["torch"], {"gpu"}),
    "cublas": (["torch", "cupy"], {"gpu"}),
}
OURS = {
    "copy": "memory.copy_gbps",
    "read": "memory.read_gbps",
    "float": "transpose.gbps",
    "double": "transpose.double.gbps",
    "sum": "reduction.gbps",
    "fp32": "compute.fp32_gflops",
    "fp64": "compute.fp64_gflops",
}
CLPEAK_SECTIONS = {"read": "Global memory", "fp32": "Single-precision", "fp64": "Double-precision"}


def cold_probe(machine: Machine, *options: str) -> tuple[float, int]:
    """Its seconds, and the peak memory of its largest process in MB."""
    machine.empty_caches()
    start = time.perf_counter()
    with machine.start("probe", "--force", *options, stdout=subprocess.DEVNULL) as probe:
        usage = os.wait4(probe.pid, 0)[2]
    return time.perf_counter() - start, round(usage.ru_maxrss * 1024 / 1e6)


def clpeak(machine: Machine) -> tuple[float | None, dict[str, float]]:
    machine.empty_caches()
    start = time.perf_counter()
    said = subprocess.check_output(["clpeak"], env=machine.environment, text=True)
    rates = {}
    for name, title in CLPEAK_SECTIONS.items():
        section = said.partition(title)[2].partition("\n\n")[0]
        rates[name] = max(map(float, re.findall(r": ([0-9.]+)", section)), default=0)
    if not any(rates.values()):
        # It exits with 0 even if it finds no device.
        print(f"clpeak measured nothing: {' '.join(said.split())}", file=sys.stderr)
        return None, {}
    return time.perf_counter() - start, {name: rate for name, rate in rates.items() if rate}


def peer_rates(machine: Machine, device: dict) -> Iterator[tuple[str, dict[str, float]]]:
    size = device["evidence"]["memory.read_gbps"]["bytes"]
    for peer, (modules, kinds) in PEERS.items():
        if device["type"] in kinds and all(map(importlib.util.find_spec, modules)):
            command = [sys.executable, "-m", "benchmarks.peers", peer, str(size), device["name"]]
            yield peer, json.loads(subprocess.check_output(command, env=machine.environment))


def steadiness(devices: list[dict]) -> Iterator[list[object]]:
    """Each rate's range over the probes, and every other value that was not always the same."""
    for key, field in VALUES.items():
        seen = [value(device, key) for device in devices]
        if field.unit in ("GB/s", "GFLOPS", "GOPS") and None not in seen:
            yield [key, f"{min(seen):g} to {max(seen):g}", f"{max(seen) / min(seen) - 1:.1%}"]
        elif key == "memory.caches":
            sizes = {" ".join(f"{c['bytes'] >> 10}" for c in caches or ()) for caches in seen}
            yield [f"{key}, KiB", "; ".join(sorted(sizes)), ""]
        elif field.unit not in ("times", "microseconds", "nanoseconds") and any(
            other != seen[0] for other in seen
        ):
            yield [key, "; ".join(map(str, seen)), "differs"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("target", choices=TARGETS)
    parser.add_argument("--probes", type=int, default=5, help="full probes to compare")
    options = parser.parse_args()
    with machine_with(options.target) as machine:
        quick = [cold_probe(machine, "--quick") for _ in range(options.probes)]
        full, devices = [], []
        for _ in range(options.probes):
            full.append(cold_probe(machine))
            devices.append(subject(machine))
        device = devices[-1]
        peers = dict(peer_rates(machine, device))
        elapsed = None
        if shutil.which("clpeak") and options.target != "gpu":
            elapsed, peers["clpeak"] = clpeak(machine)

    print(f"{device['name']}, {device['platform']} {device['driver_version']}\n")
    peers["our copy"] = dict.fromkeys(("float", "double"), value(device, OURS["copy"]))
    rows = [
        [key, f"{ours:g}", peer, f"{rates[name]:.4g}", f"{ours / rates[name]:.2f}"]
        for name, key in OURS.items()
        for peer, rates in peers.items()
        if name in rates and (ours := value(device, key))
    ]
    for depth, runs in (("quick", quick), ("full", full)):
        slowest, memory = map(max, zip(*runs, strict=True))
        beside = ["clpeak", f"{elapsed:.1f}", f"{slowest / elapsed:.2f}"] if elapsed else [""] * 3
        rows.append([f"slowest cold {depth} probe, s ({memory} MB)", f"{slowest:.1f}", *beside])
    table(("What", "Ours", "Peer", "Theirs", "Ratio"), rows)
    print()
    table((f"Over {options.probes} full probes", "Seen", "Range"), steadiness(devices))


if __name__ == "__main__":
    main()
