"""Run each kernel of the full probe once on small data, and print its name.

A probe refuses to time an interpreter, so this is how Oclgrind gets to look at them. No clock is
read: each timing is one launch that "takes" a millisecond.
"""

import importlib

import pyopencl as cl

from clinfo_plus.device import arrays, autotune, queries, timing
from clinfo_plus.device.session import Session
from clinfo_plus.profile import catalog
from clinfo_plus.profile.model import Finding
from clinfo_plus.profile.protocol import Request

# These have no kernel of their own, or need what Oclgrind lacks.
NOT_HERE = ("latency", "transfers", "busy_wait", "peak.half", "peak.matrix")


class Once(timing.Stopwatch):
    clock, cpu_pace, _overhead = "host", 0, 0

    def once(self, action):
        self.read(action)
        return 0.001

    def size(self, action, least, most, seconds):
        return least

    def workload(self, launch, group, rounds, seconds):
        return group, 1

    def steady(self, action, **_):
        return {"seconds": self.once(action), "spread": 0, "repeats": 1, "clock": "host"}

    def compare(self, actions, rounds):
        return super().compare(actions, 1)


def experiment(folder):
    return importlib.import_module(f"clinfo_plus.probes.{folder}.experiment")


def main():
    [device] = cl.get_platforms()[0].get_devices()
    shapes, caches, streams = map(experiment, ("shapes", "caches", "streams"))
    arrays.MOST_SHARED_BYTES, arrays.LEAST_WORDS = 4 * 5 * shapes.COLUMNS, 1
    autotune.SHARES, shapes.GROUP = (1,), 16
    caches.LARGEST, caches.REVISITS, caches.TIMING_SECONDS = caches.SMALLEST, 0, 1e-9
    streams.FOR_CPUS = [streams.Stream(1, 16, 64)]
    # So that the kernels for CPUs and for GPUs both run.
    for module in (streams, experiment("transpose")):
        module.suits_streams = lambda session: True
    importlib.import_module("clinfo_plus.probes.peak.forms").GROUP = 4
    known = {
        "fp64.supported": True,
        "fp64.extension": "cl_khr_fp64",
        "primitives.dot4.method": "portable",
    }
    findings = {key: Finding.reported(value) for key, value in known.items()}
    entry = queries.describe(device, 0).with_findings(findings)

    session = Session(device, notify=lambda notice: print(notice.name))
    session.stopwatch = Once(session.bench)
    for name, probe in catalog.PROBES.items():
        repeats = probe.folder == "math" and name != "math.sqrt"
        if probe.depth == "full" and not repeats and name not in NOT_HERE:
            session.begin(Request("measure", name, entry))
            samples = experiment(probe.folder).measure(session, *name.split(".")[1:])
            if probe.folder == "transpose":
                assert all(isinstance(rate, float) for rate in samples["tried"].values()), samples


if __name__ == "__main__":
    main()
