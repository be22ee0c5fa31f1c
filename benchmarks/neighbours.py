"""Probes of this machine's first GPU beside other work, against a probe of it when idle."""

import argparse
import json
import shutil
from collections.abc import Iterator
from pathlib import Path

from benchmarks.common import machine_with, seconds, subject, table
from benchmarks.other_work import KINDS, neighbour
from clinfo_plus.profile.catalog import VALUES
from tests.support.machine import Machine, value

FIGURES = [key for key, f in VALUES.items() if f.kind.timed and f.kind.annotation == "float"]


def figures(machine: Machine) -> dict[str, float]:
    device = subject(machine)
    return {k: value(device, k) for k in FIGURES if k in device["evidence"] and value(device, k)}


def against(idle: dict[str, float], found: dict[str, float]) -> str:
    errors = {key: found[key] / idle[key] - 1 for key in found if key in idle}
    off = ", ".join(f"{key} {error:+.0%}" for key, error in errors.items() if abs(error) > 0.1)
    worst = max(errors, key=lambda key: abs(errors[key]), default=None)
    furthest = f", furthest {worst} {errors[worst]:+.1%}" if worst else ""
    return f"{len(errors)} of {len(idle)} figures{furthest}; more than 10% off: {off or 'none'}"


def trials(machine: Machine, kinds: list[str], only: list[str]) -> Iterator[tuple[str, str]]:
    def probe() -> str:
        return f"{seconds(lambda: machine.run('probe', *(f'--only={n}' for n in only))):.1f} s"

    with neighbour("rest") as change:
        yield "idle", probe()
        idle, records = figures(machine), subject(machine)["probe"]["records"].items()
        busy = [name for name, record in records if record["outcome"] == "busy"]
        yield subject(machine)["name"], f"{len(idle)} figures; taken for busy: {busy or 'none'}"
        for kind in kinds:
            shutil.rmtree(machine.path.parent)
            change(kind)
            yield f"beside {kind}", f"{probe()}; {against(idle, figures(machine))}"
        change("rest")
        yield "idle again", f"{probe()}; {against(idle, figures(machine))}"


def record(machine: Machine, path: Path) -> None:
    """The times by which sharing is judged, by both clocks, for tests/plain/test_clocks.py."""
    import pyopencl as cl

    from clinfo_plus.device.session import Session

    devices = (device for platform in cl.get_platforms() for device in platform.get_devices())
    device = next(each for each in devices if each.name.strip() == subject(machine)["name"])
    found: dict[str, list[object]] = {}
    with neighbour("rest") as change:
        for kind in ("rest", *KINDS[:-1]):
            change(kind)
            for clock in ("device", "host"):
                session = Session(device)
                session.stopwatch.clock = clock
                found.setdefault(kind, []).extend(session.sharing.times() for _ in range(4))
    rounded = json.loads(json.dumps(found), parse_float=lambda text: round(float(text), 6))
    path.write_text(json.dumps(rounded) + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kind", action="append", choices=KINDS, help="by default, all")
    parser.add_argument("--only", action="append", default=[], help="as for `probe`")
    parser.add_argument("--record", type=Path, help="also save samples for the tests here")
    options = parser.parse_args()
    with machine_with("gpu") as machine:
        table(("Probe", "Result"), trials(machine, options.kind or [*KINDS], options.only))
        if options.record:
            record(machine, options.record)


if __name__ == "__main__":
    main()
