"""Faults that come and go.

A Radeon HD 5870 accepted groups of 256 and gave wrong data in 0.7% of launches, and never at
128. It takes 660 launches to see that with 99% confidence.
"""

import itertools
import time
from typing import NamedTuple

from clinfo_plus.device.selftest import sums
from clinfo_plus.device.selftest.elements import INT
from clinfo_plus.device.session import Session

ENOUGH = 660
THOROUGH = 2000
CONFIDENCE = 0.99

# A device goes past ENOUGH only this long, and gives up after this long if it cannot get there.
BRIEF_SECONDS = 0.25
GIVE_UP_SECONDS = 3.0
MAX_SECONDS = 30.0


class Soak(NamedTuple):
    launches: int
    flaw: str | None

    @property
    def rate_ruled_out(self) -> float:
        """A fault this frequent would, with CONFIDENCE, have shown in so many launches."""
        return float(f"{1 - (1 - CONFIDENCE) ** (1 / self.launches):.2g}")


def soak(session: Session, group: int, wanted: int) -> Soak:
    """Launch kernels with barriers on fresh data until `wanted` are clean, or one is not."""
    trials = [sums.Trial(session.bench, INT, name, group) for name in ("reduce", *sums.SCANS)]
    deadline, start = session.deadline(MAX_SECONDS), time.monotonic()
    give_up = min(GIVE_UP_SECONDS, deadline.left)
    for launches, trial in enumerate(itertools.cycle(trials), 1):
        if flaw := trial.flaw():
            return Soak(launches, f"{trial.title}, launch {launches}: {flaw}")
        if launches <= len(trials):
            # Drivers compile at a kernel's first launch, and that says nothing of their pace.
            start = time.monotonic()
            continue
        spent = time.monotonic() - start
        still_needed = spent / launches * (wanted - launches)
        done = launches >= THOROUGH or (launches >= wanted and spent > BRIEF_SECONDS)
        if done or (spent > give_up and still_needed > deadline.left):
            break
    return Soak(launches, None)
