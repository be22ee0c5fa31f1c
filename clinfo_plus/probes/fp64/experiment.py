"""Double precision.

An extension in the list proves nothing: compilers have demoted doubles to floats in silence. We
compute with operands that need more than a float's 24 bits and lie beyond its range.
"""

from pathlib import Path

import numpy as np

from clinfo_plus.device import faults, verification
from clinfo_plus.device.bench import Bench, Program
from clinfo_plus.device.selftest import elements, suite
from clinfo_plus.device.selftest.checks import first_failure
from clinfo_plus.device.session import Session
from clinfo_plus.probes import group_limit
from clinfo_plus.probes.fp64 import EXTENSION, EXTENSIONS, KEYS, SUPPORTED
from clinfo_plus.probes.fp64.inference import Samples, infer
from clinfo_plus.profile.model import Check

SOURCE = Path(__file__).with_name("fp64.cl")
COUNT = 64
# cl_amd_fp64 does not promise correct rounding. A float would be 2^29 ulp out.
MAX_ULP = 16


def _is_right(bench: Bench, extension: str) -> bool:
    kernel = bench.kernel(SOURCE, "arithmetic", f"-DUSE_{extension}")
    a, b = (bench.random.uniform(low, 1.5 * low, COUNT) * 2.0**200 for low in (2, 1))
    out = bench.output(5 * COUNT, np.float64)
    bench.run(kernel, (COUNT,), (1,), bench.upload(a), bench.upload(b), out)
    exact = np.concatenate([a + b, a - b, a * b, a / b, np.sqrt(a)])
    with np.errstate(all="ignore"):
        errors = np.abs(bench.read(out, np.float64) - exact)
    return bool(np.all(errors <= MAX_ULP * np.spacing(exact)))


def programs(session: Session) -> list[Program]:
    listed = [name for name in EXTENSIONS if name in session.bench.extensions][:1]
    return [
        p for name in listed for p in ((SOURCE, f"-DUSE_{name}"), elements.double(name).program)
    ]


def measure(session: Session, first: str | None = None) -> Samples:
    """Try each listed extension, up to one that works."""
    bench = session.bench
    listed = [name for name in EXTENSIONS if name in bench.extensions]
    samples = Samples(listed=listed, flaws={}, kernels_failed=False)
    for name in sorted(listed, key=lambda name: name != first):
        try:
            if not _is_right(bench, name):
                samples["flaws"][name] = f"{name} gave wrong answers"
                continue
            checks = suite.checks(bench, session.entry, elements.double(name))
        except faults.FAILURES as error:
            if faults.is_transient(error):
                raise
            samples["flaws"][name] = f"{name} is listed, but {faults.describe(error)}"
            continue
        samples["flaws"][name] = first_failure(checks)
        samples["kernels_failed"] = bool(samples["flaws"][name])
        session.checks += checks
        break
    return samples


def verify(session: Session) -> list[Check]:
    stated = session.entry.finding(SUPPORTED)
    if (
        stated.value is False
        and stated.method == group_limit.METHOD
        and not session.value(EXTENSION)
    ):
        detail = "the probe saw wrong doubles, and one clean run would not clear them"
        return [Check(key, "inconclusive", detail) for key in KEYS]
    # The profile may name either extension, if it works.
    found = infer(measure(session, session.value(EXTENSION)))
    checks = [verification.against(session, key, f.value, f.reason) for key, f in found.items()]
    return [*(session.checks if stated.value else []), *checks]
