"""Run each kernel of the full probe once on small data, and print its name.

A probe refuses to time an interpreter, so this is how Oclgrind gets to look at them. No clock is
read: each timing is one launch that "takes" a millisecond.
"""

import pyopencl as cl

from clinfo_plus.device import queries, timing
from clinfo_plus.device.bench import Bench
from clinfo_plus.device.probes import caches, compute, functions, fusion, padding, shapes
from clinfo_plus.device.session import Session
from clinfo_plus.device.tuning import arena, race, streams, transposes
from clinfo_plus.profile.model import Finding
from clinfo_plus.profile.protocol import Job, Turn


class Narrator(Bench):
    def enqueue(self, launch):
        print(launch.kernel.function_name)
        return super().enqueue(launch)


class Once(timing.Stopwatch):
    clock, cpu_pace, _overhead = "host", 0, 0

    def once(self, action):
        self.read(action)
        return 0.001

    def size(self, action, least, most, seconds):
        return least

    def steady(self, action):
        return timing.Timing(self.once(action), 0, 1, "host")

    def compare(self, actions, rounds):
        return super().compare(actions, 1)


def main():
    [device] = cl.get_platforms()[0].get_devices()
    arena.MOST_SHARED_BYTES, arena.LEAST_WORDS = 4 * 5 * shapes.COLUMNS, 1
    race.LADDER, shapes.GROUP, compute.GROUP = (1,), 16, 4
    caches.LARGEST, caches.REVISITS, caches.TIMING_SECONDS = caches.SMALLEST, 0, 1e-9
    streams.FOR_CPUS = [streams.Stream(1, 16, 64)]
    session = Session(Job("", [], 60))
    session.bench = Narrator(device)
    session.stopwatch = Once(session.bench)
    known = {"fp64.supported": True, "fp64.extension": "cl_khr_fp64"}
    findings = {key: Finding.reported(value) for key, value in known.items()}
    session.begin(Turn(True, queries.describe(device, 0).with_findings(findings)))
    # So that the kernels for CPUs and for GPUs both run.
    for module in (streams, transposes):
        module.suits_streams = lambda session: True

    for experiment in (fusion.run, shapes.run, caches.run, streams.copy, streams.reduction):
        experiment(session)
    for element in padding.ELEMENT_BYTES:
        padding.run(element, session)
    for element in transposes.TOPICS:
        field = transposes.run(element, session).samples
        assert all(isinstance(rate, float) for rate in field.values()), field
    functions.run("sqrt", session)
    compute.run("float", session)


if __name__ == "__main__":
    main()
