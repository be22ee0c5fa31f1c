"""Whether fma on doubles rounds once, as OpenCL requires.

(1 + e)(1 - e) is 1 - e², which rounds to 1 for a small e. So fma(1 + e, 1 - e, -1) is -e² if it
is fused, and 0 if the product is rounded first.
"""

import numpy as np

from clinfo_plus.device.bench import expect
from clinfo_plus.device.session import Session
from clinfo_plus.profile.model import Finding
from clinfo_plus.profile.protocol import Outcome

KEY = "math.fma_fused"
METHOD = "arithmetic"


def run(session: Session) -> Outcome:
    bench, small = session.bench, 2.0 ** -np.arange(28, 44)
    kernel = bench.kernel("probes/fusion.cl", "fused", session.doubles())
    # The last pair is the control: fused or not, 3 × 5 - 1 is 14.
    a, b = np.append(1 + small, 3), np.append(1 - small, 5)
    out = bench.output(len(a), np.float64)
    bench.run(kernel, a.shape, (1,), bench.upload(a), bench.upload(b), out)
    *found, control = bench.read(out, np.float64)
    expect(control, 14, "fma")
    if not any(found):
        reason = "the product is rounded before the sum, against the specification"
        return Outcome({KEY: Finding.measured(False, METHOD, reason, reported=True)})
    expect(found, -small * small, "fma")
    return Outcome({KEY: Finding.measured(True, METHOD, reported=True)})
