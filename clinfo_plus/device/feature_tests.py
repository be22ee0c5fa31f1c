"""Trying an optional feature, which may fail to build, give wrong answers or crash the driver."""

import functools
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import ArrayLike

from clinfo_plus.device import faults, verification
from clinfo_plus.device.session import Session
from clinfo_plus.profile.features import Test
from clinfo_plus.profile.model import Check, Findings

LANGUAGES = ("", "-cl-std=CL2.0", "-cl-std=CL3.0")
GROUP = 64


def run(
    session: Session,
    name: str,
    test: Callable[[str], object],
    claimed: bool | None,
    choices: Sequence[str] = ("",),
) -> Test:
    """Call `test` with each choice of build options, until it raises nothing."""
    found = Test(flaws={}, unbuilt=[], claimed=claimed)
    for options in choices:
        attempt = f"{name} {options}".strip()
        flaw = found["flaws"][options] = session.attempt(attempt, functools.partial(test, options))
        if attempt in session.unbuilt:
            found["unbuilt"].append(options)
        # Code that one newer language builds wrongly, the next builds in the same way.
        elif options or not flaw:
            break
    return found


def expect(found: ArrayLike, wanted: ArrayLike) -> None:
    if not np.array_equal(found, wanted):
        raise faults.ProbeError("it builds, but gives wrong answers")


def in_language(session: Session, feature: str) -> bool:
    """Whether the driver claims a feature that OpenCL C 2.0 requires and 3.0 makes optional."""
    versions = session.entry.reported.get("opencl_c_versions", ())
    return "2.0" in versions or f"__opencl_c_{feature}" in session.bench.claims.features


def verify(session: Session, found: Findings) -> list[Check]:
    """Compare the profile with the findings of a new test. A crash is not provoked again."""
    checks = [verification.against(session, key, f.value, f.reason) for key, f in found.items()]
    return [
        check._replace(outcome="inconclusive", detail=reason)
        if not check.failed
        and (reason := found[check.name].reason or "") in session.request.avoid.values()
        else check
        for check in checks
    ]
