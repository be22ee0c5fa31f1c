"""OpenCL requires fma to round once. For a small e, (1 + e)(1 - e) rounds to 1, which shows it."""

from pathlib import Path

import numpy as np

from clinfo_plus.device.bench import Program, expect
from clinfo_plus.device.session import Session
from clinfo_plus.probes.fma.inference import SMALL

SOURCE = Path(__file__).with_name("fma.cl")


def programs(session: Session) -> list[Program]:
    return [(SOURCE, session.doubles())]


def measure(session: Session) -> list[float]:
    bench, small = session.bench, np.array(SMALL)
    kernel = bench.kernel(SOURCE, "fused", session.doubles())
    # The last pair is the control: fused or not, 3 × 5 - 1 is 14.
    a, b = np.append(1 + small, 3), np.append(1 - small, 5)
    out = bench.output(len(a), np.float64)
    bench.run(kernel, a.shape, (1,), bench.upload(a), bench.upload(b), out)
    *answers, control = np.nan_to_num(bench.read(out, np.float64), nan=1).tolist()
    expect(control, 14, "fma")
    return list(answers)
