"""The shipped kernels beside the usual hand-written code, with and without a profile.

Each figure is a speed over that of examples/usual.cl, or a share of the profile's rate.
"""

import argparse
import subprocess
import sys

from benchmarks.common import TARGETS, machine_with, subject

PARTS = {
    "primitives": ["primitives.method"],
    "tuned": ["streams.reduction", "transpose"],
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("target", choices=TARGETS)
    parser.add_argument("--only", choices=PARTS)
    options = parser.parse_args()
    with machine_with(options.target) as machine:
        machine.environment["PYTHONWARNINGS"] = "ignore"
        for part in [options.only] if options.only else PARTS:
            machine.run("probe", "--quick")
            machine.run("probe", *(f"--only={name}" for name in PARTS[part]))
            # These load the driver, so each runs in a process of its own.
            command = [sys.executable, "-m", f"benchmarks.kernels_{part}", subject(machine)["id"]]
            subprocess.run(command, env=machine.environment, check=True)


if __name__ == "__main__":
    main()
