"""Some compilers accept `half` and compute in floats. In true halves, 2048 + 0.75 is 2048."""

from pathlib import Path

import numpy as np

from clinfo_plus.device import feature_tests
from clinfo_plus.device.bench import Bench, Program
from clinfo_plus.device.feature_tests import GROUP, expect
from clinfo_plus.device.session import Session
from clinfo_plus.probes.fp16.inference import infer
from clinfo_plus.profile.features import Test
from clinfo_plus.profile.model import Check

SOURCE = Path(__file__).with_name("fp16.cl")


def programs(session: Session) -> list[Program]:
    return [(SOURCE, ""), (SOURCE, "-DARITHMETIC")]


def _storage(bench: Bench) -> None:
    kernel = bench.kernel(SOURCE, "convert_halves")
    floats = (bench.random.uniform(1, 60000, GROUP) * (-1) ** np.arange(GROUP)).astype(np.float32)
    halves = floats.astype(np.float16)
    stored, loaded = bench.output(GROUP, np.float16), bench.output(GROUP)
    bench.run(kernel, (GROUP,), (1,), bench.upload(floats), bench.upload(halves), stored, loaded)
    expect([bench.read(stored, np.float16), bench.read(loaded, np.float32)], [halves, halves])


def _arithmetic(bench: Bench) -> None:
    kernel = bench.kernel(SOURCE, "half_arithmetic", "-DARITHMETIC")
    # Rounding to the nearest and towards zero are both allowed, and agree on these.
    a = np.array([2048, 1024, 3, -7.5, 100, 0.5], np.float16)
    b = np.array([0.75, 0.25, 5, 2, -6, 0.125], np.float16)
    out = bench.output(2 * len(a), np.float16)
    bench.run(kernel, a.shape, (1,), *map(bench.upload, (a, b, a)), out)
    expect(bench.read(out, np.float16), np.concatenate([a + b - a, a * b]))


def measure(session: Session) -> dict[str, Test]:
    bench, listed = session.bench, "cl_khr_fp16" in session.bench.extensions
    return {
        "storage": feature_tests.run(session, "half storage", lambda _: _storage(bench), True),
        "arithmetic": feature_tests.run(session, "half", lambda _: _arithmetic(bench), listed),
    }


def verify(session: Session) -> list[Check]:
    return feature_tests.verify(session, infer(measure(session)))
