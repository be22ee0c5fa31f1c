"""A quick probe from cold caches, in turns with that of release 1.1.0."""

import argparse
import shutil
import statistics
import subprocess

from benchmarks.common import TARGETS, machine_with, subject, table
from benchmarks.speed import cold_probe
from tests.support.runtimes import DATA, ROOT


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("target", choices=TARGETS)
    parser.add_argument("--turns", type=int, default=5)
    options = parser.parse_args()
    with machine_with(options.target) as machine:
        released = machine.directory / "released"
        [package] = DATA.glob("release-1.1.0/*.deb")
        subprocess.run(["dpkg", "-x", package, released], check=True)
        path = machine.environment["PYTHONPATH"]
        roots = {"1.1.0": released / "usr/lib/python3/dist-packages", "this": ROOT}
        times: dict[str, list[float]] = {name: [] for name in roots}
        # The first turn also compiles Python's modules.
        for _ in range(1 + options.turns):
            for name, root in roots.items():
                machine.environment["PYTHONPATH"] = f"{root}:{path}"
                times[name].append(cold_probe(machine, "--quick")[0])
                assert subject(machine)["status"] == "valid"
                assert ("1.1.0" in machine.profile["generated_by"]) == (name == "1.1.0")
                shutil.rmtree(machine.path.parent)
    figures = min, statistics.median, max
    table(
        ("Release", "Least, s", "Median", "Most"),
        ([name, *(f"{each(times[name][1:]):.2f}" for each in figures)] for name in roots),
    )


if __name__ == "__main__":
    main()
