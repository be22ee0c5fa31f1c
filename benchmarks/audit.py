"""The time of an audit from cold caches, and what it finds. Beside it, piglit's OpenCL programs.

For piglit, give the folder into which Debian's package was unpacked with `dpkg -x`, or /.
"""

import argparse
import json
import os
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks import common
from tests.support.gpu import GPU
from tests.support.machine import Machine


def audit(machine: Machine, target: str) -> tuple[str, str]:
    """Where there is no profile yet, an audit begins with a quick probe."""
    choice = ["--device", GPU] if target == "gpu" else []
    probing = common.seconds(lambda: machine.probe(*choice))
    machine.empty_caches()
    start, said = time.perf_counter(), machine.run("audit", "--json", *choice).stdout
    seconds = f"{time.perf_counter() - start:.1f}, after {probing:.1f} of probing"
    [device] = json.loads(said)["devices"]
    assert common.subject(machine)["status"] == "valid"
    names = " ".join(f"{fault['area']}.{fault['name']}" for fault in device["faults"])
    return seconds, f"{device['driver_version']}, {device['counts']}: {names}"


def piglit(machine: Machine, root: Path) -> tuple[str, str]:
    """With a process for each core, as the audit has."""
    [home] = root.glob("usr/lib/*/piglit")
    files = sorted(home.glob("*tests/cl/*/**/*.cl"))
    environment = {**machine.environment, "LD_LIBRARY_PATH": str(home / "lib")}

    def fails(file: Path) -> bool:
        command = [home / "bin/cl-program-tester", file]
        done = subprocess.run(command, env=environment, capture_output=True, check=False)
        return done.returncode != 0

    start = time.perf_counter()
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        failed = [file.stem for file, bad in zip(files, pool.map(fails, files), strict=True) if bad]
    seconds = f"{time.perf_counter() - start:.1f}"
    return seconds, f"{len(failed)} of {len(files)} programs: {' '.join(failed)}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("target", choices=common.TARGETS)
    parser.add_argument("--piglit", type=Path, metavar="DIR")
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    sides = {"audit": lambda machine: audit(machine, options.target)}
    if options.piglit:
        sides["piglit"] = lambda machine: piglit(machine, options.piglit)

    def run(name: str) -> tuple[str, str, str]:
        with common.machine_with(options.target) as machine:
            machine.empty_caches()
            return name, *sides[name](machine)

    turns = (run(name) for _ in range(options.runs) for name in sides)
    common.table(("Program", "Seconds", "Failures"), turns)


if __name__ == "__main__":
    main()
