"""What it costs to read profiles, and to keep one current.

Run this from an ordinary install. An editable one slows bare Python, which flatters the ratios.
"""

import argparse
import json
import os
import random
import shutil
import signal
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.common import machine_with, seconds, table
from clinfo_plus import include_dir
from clinfo_plus.profile.store import Store
from tests.support import fixtures, fleet, runtimes
from tests.support.machine import Machine

Row = tuple[str, str]
PROGRAM = str(Path(sys.executable).with_name("clinfo-plus"))


def eight_gpus(machine: Machine) -> None:
    """The user's current profile: eight PoCL devices, dressed as GPUs with an H100's findings."""
    machine.environment["POCL_DEVICES"] = " ".join(["pthread"] * 8)
    machine.layer(fixtures.answer("device", fixtures.DEVICE_TYPE, 4, "Q"))
    machine.probe()
    survey = Store(machine.path).read()
    donor = Store(runtimes.DATA / "release-1.1.0/profile.yaml").read().devices[-1]
    full = {"findings": donor.findings, "depth": "full"}
    devices = [e._replace(**full).with_state(records=donor.probe.records) for e in survey.devices]
    # Unnamed, so that a reader must also judge whether it is stale.
    del machine.environment["CLINFO_PLUS_PROFILE"], machine.environment["CLINFO_PLUS_CONFIG"]
    machine.path = machine.directory / ".local/state/clinfo-plus" / os.uname()[1] / "profile.yaml"
    machine.path.parent.mkdir(parents=True)
    Store(machine.path).write(survey._replace(devices=tuple(devices)), {})


def reading() -> Iterator[Row]:
    commands = {
        "python -c pass": [sys.executable, "-c", "pass"],
        "get": [PROGRAM, "get", "simd.group_size"],
        "probe, with nothing to do": [PROGRAM, "probe"],
    }
    if shutil.which("clinfo"):
        commands["clinfo"] = ["env", "-u", "OPENCL_LAYERS", "clinfo"]
    with machine_with("pocl") as machine:
        eight_gpus(machine)
        source, opener = Path(__file__).with_name("opening.c"), machine.directory / "opening"
        build = ["cc", "-O2", "-I", include_dir(), source, "-lOpenCL", "-o", opener]
        subprocess.run(build, check=True)

        def run(command: list[str]) -> bytes:
            return subprocess.check_output(command, env=machine.environment)

        times = [
            [*(seconds(lambda c=each: run(c)) for each in commands.values()), float(run([opener]))]
            for _ in range(30)
        ]
    medians = [statistics.median(column) for column in zip(*times, strict=True)]
    for name, median in zip([*commands, "clinfo_plus_open"], medians, strict=True):
        yield name, f"{median * 1000:.3g} ms, {median / medians[0]:.3g} times bare Python"


def comparing() -> Iterator[Row]:
    chance = random.Random(1)
    with machine_with("pocl") as machine:
        files = [machine.directory / f"node{number}.yaml" for number in range(1000)]
        for number, file in enumerate(files):
            survey = fleet.node(chance, noise=0.01)
            faults = [*fleet.FAULTS.values()][number : number + 1]
            Store(file).write(faults[0](survey) if faults else survey, {})
            # Collected profiles come without the JSON copies that make reading quick.
            file.with_suffix(".json").unlink()
            file.with_suffix(".flat").unlink(missing_ok=True)
        for count in (250, 500, 1000):
            start = time.perf_counter()
            with machine.start("compare", "--json", *files[:count]) as compare:
                found = json.load(compare.stdout)["differences"]
                peak = os.wait4(compare.pid, 0)[2].ru_maxrss * 1024 / 1e6
            cost = f"{time.perf_counter() - start:.1f} s, {peak:.0f} MB"
            odd = {Path(difference["file"]) for difference in found}
            faulty = set(files[: len(fleet.FAULTS)])
            result = (
                f"{len(odd & faulty)} of {len(faulty)} faults found, {len(odd - faulty)} others"
            )
            yield f"compare, {count} profiles", f"{cost}, {result}"


def idling() -> Iterator[Row]:
    def usage() -> tuple[float, float]:
        resident = int(Path(f"/proc/{daemon.pid}/statm").read_text().split()[1])
        running = int(Path(f"/proc/{daemon.pid}/schedstat").read_text().split()[0])
        return resident * os.sysconf("SC_PAGESIZE") / 1e6, running / 1e9

    with machine_with("pocl") as machine, machine.start("daemon") as daemon:
        try:
            next(line for line in daemon.stderr if "wrote" in line)
            time.sleep(1)
            first = usage()
            time.sleep(121)
            rested = usage()
            for _ in range(1000):
                daemon.send_signal(signal.SIGHUP)
                daemon.stderr.readline()
            time.sleep(1)
            last = usage()
        finally:
            daemon.terminate()
    yield "the idle daemon", f"{first[0]:.1f} MB, {(rested[1] - first[1]) / 121:.3%} of a core"
    yield "after 1,000 more checks", f"{last[0]:.1f} MB, {last[1] - rested[1]:.1f} ms a check"


def main() -> None:
    parts = {part.__name__: part for part in (reading, comparing, idling)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=parts)
    only = parser.parse_args().only
    table(("What", "Cost"), (row for name in ([only] if only else parts) for row in parts[name]()))


if __name__ == "__main__":
    main()
