"""Does it give the same, true answer every time, whatever is done to it?"""

import argparse
import random
import signal
import time
from collections.abc import Iterator

from benchmarks.common import TARGETS, machine_with, seconds, subject, table, truth
from tests.support.fixtures import busy_cores, fake_driver
from tests.support.forgeries import forgeries
from tests.support.machine import values, wait_until

Row = tuple[str, str]


def probes(target: str, runs: int = 20) -> Iterator[Row]:
    right = unknown = 0
    options = set()
    with machine_with(target) as machine:
        for _ in range(runs):
            machine.probe("--force")
            device = subject(machine)
            known = truth(target, device)
            options.add(
                machine.run("export", "options", "--stable", "--device", device["id"]).stdout
            )
            right += device["status"] == "valid" and values(device, known) == known
            unknown += any(device["evidence"][key]["source"] == "unknown" for key in known)
    yield "probes with the true values", f"{right} of {runs} ({unknown} with an unknown)"
    yield "different sets of stable options", str(len(options))


def honest(target: str, runs: int = 50) -> Iterator[Row]:
    with machine_with(target) as machine:
        machine.probe()
        passed = sum(machine.run("selftest", expect=None).returncode == 0 for _ in range(runs))
    yield "honest profiles passed", f"{passed} of {runs}"


def forged(target: str, runs: int = 1) -> Iterator[Row]:
    with machine_with(target) as machine:
        machine.probe()
        device, original, missed = subject(machine), machine.path.read_bytes(), []
        for name, changes in [*forgeries(device).items()] * runs:
            machine.path.write_bytes(original)
            machine.edit(changes, device["id"])
            if machine.selftest(expect=None)[next(iter(changes))]["outcome"] != "failed":
                missed.append(name)
    total = runs * len(forgeries(device))
    yield "wrong values rejected", f"{total - len(missed)} of {total} {', '.join(missed)}".strip()


def rare_fault(target: str, runs: int = 20) -> Iterator[Row]:
    with machine_with(target) as machine:
        # The hardest case, and the Radeon's: only the largest size is at fault.
        machine.environment["POCL_MAX_WORK_GROUP_SIZE"] = "256"
        machine.layer("corrupt 256 0.007")
        sizes = [machine.probe("--force")["launch"]["max_group_size"] for _ in range(runs)]
    yield "128 published, with a 0.7% fault at 256", f"{sizes.count(128)} of {runs}"


def kills(target: str, runs: int = 200) -> Iterator[Row]:
    whole = 0
    with machine_with(target) as machine:
        machine.probe()
        span = seconds(lambda: machine.probe("--force"))
        for _ in range(runs):
            with machine.start("probe", "--quick", "--force") as probe:
                # Every other kill aims at the end, where the files are written.
                time.sleep(span * random.uniform(*random.choice([(0, 1), (0.85, 1.05)])))
                probe.kill()
            wait_until(lambda: not machine.processes(), 5)
            whole += machine.probe()["status"] == "valid"
    yield "kills that left a whole profile, no lock and no process", f"{whole} of {runs}"


def bad_drivers(target: str, runs: int = 1) -> Iterator[Row]:
    with machine_with(target) as machine:
        machine.probe()
        alone = seconds(lambda: machine.probe("--force"))
        for how in ("crash", "hang"):
            machine.register(how, fake_driver(how))
        machine.register("junk", "\x01\x02")
        machine.config.write_text("timeout: 10")
        beside = max(seconds(lambda: machine.probe("--force", expect=1)) for _ in range(runs))
        status = subject(machine)["status"]
        layer = machine.layer("launch * hang")
        with machine.start("probe", preexec_fn=heed_ctrl_c) as probe:
            wait_until(lambda: layer.kernels)
            stopping = seconds(lambda: (probe.send_signal(signal.SIGINT), probe.wait()))
    yield (
        "beside a crashing, a hanging and a junk driver",
        f"{status} in {beside:.1f} s, with a timeout of 10 s and {alone:.1f} s alone",
    )
    yield "Ctrl-C in a hung launch", f"{stopping:.2f} s"


def heed_ctrl_c() -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)


TRIALS = {t.__name__: t for t in (probes, honest, forged, rare_fault, kills, bad_drivers)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("trial", choices=TRIALS)
    parser.add_argument("targets", nargs="+", choices=TARGETS)
    parser.add_argument("--busy", action="store_true", help="keep every core busy meanwhile")
    parser.add_argument("--runs", type=int, nargs=1, default=[])
    options = parser.parse_args()
    trial = TRIALS[options.trial]
    with busy_cores(options.busy):
        rows = ((name, *row) for name in options.targets for row in trial(name, *options.runs))
        table(("Runtime", "Trial", "Result"), rows)


if __name__ == "__main__":
    main()
