"""Double precision.

An extension in the list proves nothing: compilers have demoted doubles to floats in silence. We
compute with operands that need more than a float's 24 bits and lie beyond its range.
"""

import numpy as np
import pyopencl as cl

from clinfo_plus.device import faults
from clinfo_plus.device.bench import Array, Bench
from clinfo_plus.device.session import Session
from clinfo_plus.profile.model import Finding
from clinfo_plus.profile.protocol import Outcome

KEYS = ("fp64.supported", "fp64.extension")
EXTENSIONS = ("cl_khr_fp64", "cl_amd_fp64")  # in order of choice
METHOD = "arithmetic"
COUNT = 64
# cl_amd_fp64 does not promise correct rounding. A float would be 2^29 ulp out.
MAX_ULP = 16


def measure(bench: Bench, extension: str) -> tuple[Array, Array, Array]:
    """Two rows of operands, and the kernel's five rows of results."""
    kernel = bench.kernel("probes/fp64.cl", "arithmetic", f"-DUSE_{extension}")
    a, b = (bench.random.uniform(low, 1.5 * low, COUNT) * 2.0**200 for low in (2, 1))
    out = bench.output(5 * COUNT, np.float64)
    bench.run(kernel, (COUNT,), (1,), bench.upload(a), bench.upload(b), out)
    return a, b, bench.read(out, np.float64).reshape(5, COUNT)


def is_right(a: Array, b: Array, results: Array) -> bool:
    exact = np.array([a + b, a - b, a * b, a / b, np.sqrt(a)])
    with np.errstate(all="ignore"):
        return bool(np.all(np.abs(results - exact) <= MAX_ULP * np.spacing(exact)))


def flaw(bench: Bench, extension: str) -> str | None:
    """Why doubles cannot be had through `extension`."""
    if extension not in bench.extensions:
        return f"the driver does not list {extension}"
    try:
        return None if is_right(*measure(bench, extension)) else f"{extension} gave wrong answers"
    except (faults.StepError, cl.Error) as error:
        if faults.is_passing(error):
            raise
        return f"{extension} is listed, but {faults.describe(error)}"


def denied(finding: Finding) -> dict[str, Finding]:
    return {KEYS[0]: finding._replace(value=False), KEYS[1]: finding}


def run(session: Session) -> Outcome:
    listed = [name for name in EXTENSIONS if name in session.bench.extensions]
    if not listed:
        return Outcome(denied(Finding.reported(None, "the driver lists no extension for doubles")))
    flaws: list[str] = []
    for extension in listed:
        if not (reason := flaw(session.bench, extension)):
            found = Finding.measured(extension, METHOD, "; ".join(flaws) or None, reported=listed)
            return Outcome({KEYS[0]: Finding.measured(True, METHOD, reported=True), KEYS[1]: found})
        flaws.append(reason)
    return Outcome(denied(Finding.measured(None, METHOD, "; ".join(flaws), reported=listed)))
