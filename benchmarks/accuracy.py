"""The true value, the driver's claim, pyopencl.characterize's answer and ours."""

import argparse
import json
import subprocess
import sys
import warnings
from collections.abc import Callable, Iterator

from benchmarks.common import RUNTIMES, TARGETS, machine_with, subject, table, truth
from tests.support.machine import value

LABELS = {
    "simd.group_size": "SIMD width",
    "local_memory.banks": "banks",
    "fp64.extension": "doubles",
    "launch.partial": "partial launch",
}


def guesses(name: str) -> dict[str, object]:
    """What pyopencl says. This loads the driver, so it runs in a process of its own."""
    import pyopencl as cl
    from pyopencl import characterize

    def ask(question: Callable[[], object]) -> object:
        try:
            return question()
        except (RuntimeError, ValueError):
            return "raises"

    warnings.simplefilter("ignore")
    devices = (device for platform in cl.get_platforms() for device in platform.get_devices())
    device = next(device for device in devices if device.name.strip() == name)
    return {
        "simd.group_size": ask(lambda: characterize.get_simd_group_size(device, 4)),
        "local_memory.banks": ask(lambda: characterize.local_memory_bank_count(device)),
        "fp64.extension": ask(lambda: characterize.has_double_support(device)),
    }


def rows(target: str) -> Iterator[list[str]]:
    with machine_with(target) as machine:
        machine.probe()
        device = subject(machine)
        command = [sys.executable, "-m", __spec__.name, "--guess", device["name"]]
        guessed = json.loads(subprocess.check_output(command, env=machine.environment))
    for key, label in LABELS.items():
        claim = device["evidence"][key].get("reported", "–")
        answers = truth(target, device)[key], claim, guessed.get(key, "–"), value(device, key)
        yield [device["id"], label, *map(_spell, answers)]


def _spell(answer: object) -> str:
    if isinstance(answer, list):
        return " ".join(answer)
    return {"None": "none", "True": "yes", "False": "no"}.get(str(answer), str(answer))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="*", help=f"from {', '.join(TARGETS)}")
    parser.add_argument("--guess", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.guess:
        print(json.dumps(guesses(options.guess)))
        return
    headings = "Runtime", "Value", "True", "Driver's claim", "pyopencl", "Ours"
    table(headings, (row for target in options.targets or RUNTIMES for row in rows(target)))


if __name__ == "__main__":
    main()
