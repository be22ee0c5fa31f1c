"""What `run` costs, and what an unmodified program gains by it.

Run this from an ordinary install. An editable one slows bare Python, which flatters the ratio.
"""

import argparse
import os
import statistics
import subprocess
from collections.abc import Iterator

from benchmarks.common import TARGETS, machine_with, seconds, table
from tests.support.gpu import first_platform
from tests.support.machine import Machine

Row = tuple[str, str]


def cost(machine: Machine) -> Iterator[Row]:
    def timed(*words: str) -> float:
        return seconds(lambda: machine.run(*words))

    yield "the first `run`, before a probe", f"{timed('run', 'true'):.2f} s"
    machine.probe()
    yield "the first after a probe", f"{timed('run', 'true') * 1000:.0f} ms"
    turns = [(timed("get", "simd.group_size"), timed("run", "true")) for _ in range(30)]
    get, run = map(statistics.median, zip(*turns, strict=True))
    yield "`run -- true`", f"{run * 1000:.0f} ms, {run / get:.2f} times `get`"


def gain(machine: Machine) -> Iterator[Row]:
    program, results = first_platform(machine.directory), {}
    for _ in range(3):
        for label, start in (("alone", []), ("under `run`", [*machine.command, "run"])):
            said = subprocess.check_output([*start, program], env=machine.environment, text=True)
            results.setdefault(label, []).append(said.splitlines())
    best = {label: min(float(time) for _, time in found) for label, found in results.items()}
    for label, time in best.items():
        name = results[label][0][0]
        yield f"a C program, {label}", f"{name}: {time * 1000:.3g} ms, {best['alone'] / time:.3g}×"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("target", choices=TARGETS)
    with machine_with(parser.parse_args().target) as machine:
        # Unnamed, so that `get` must also judge whether the profile is stale.
        del machine.environment["CLINFO_PLUS_PROFILE"]
        machine.path = (
            machine.directory / ".local/state/clinfo-plus" / os.uname()[1] / "profile.yaml"
        )
        table(("What", "Result"), (row for part in (cost, gain) for row in part(machine)))


if __name__ == "__main__":
    main()
