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

# A device goes past ENOUGH only this long, and gives up after this long if it cannot get there.
BRIEF_SECONDS = 0.25
GIVE_UP_SECONDS = 3.0
MAX_SECONDS = 30.0


class Soak(NamedTuple):
    launches: int
    flaw: str | None


def soak(session: Session, group: int, wanted: int) -> Soak:
    """Launch kernels with barriers on fresh data until `wanted` are clean, or one is not."""
    cases = [sums.Case(session.bench, INT, name, group) for name in ("reduce", *sums.SCANS)]
    deadline, start = session.deadline(MAX_SECONDS), time.monotonic()
    give_up = min(GIVE_UP_SECONDS, deadline.left)
    for launches, case in enumerate(itertools.cycle(cases), 1):
        if flaw := case.flaw():
            return Soak(launches, f"{case.title}, launch {launches}: {flaw}")
        if launches <= len(cases):
            # Drivers compile at a kernel's first launch, and that says nothing of their pace.
            start = time.monotonic()
            continue
        spent = time.monotonic() - start
        still_needed = spent / launches * (wanted - launches)
        done = launches >= THOROUGH or (launches >= wanted and spent > BRIEF_SECONDS)
        if done or (spent > give_up and still_needed > deadline.left):
            break
    return Soak(launches, None)
