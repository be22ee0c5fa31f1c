"""A trivial kernel with a known answer, and what the driver says of it."""

from clinfo_plus.device import faults, verification
from clinfo_plus.device.bench import BASIC
from clinfo_plus.device.selftest import memory
from clinfo_plus.device.selftest.checks import first_failure
from clinfo_plus.device.session import Session
from clinfo_plus.profile.model import Check

MULTIPLE, LOCAL_BYTES = "simd.preferred_multiple", "local_memory.bytes"


def _claims(session: Session) -> dict[str, int | None]:
    multiple = session.bench.preferred_multiple(session.bench.kernel(BASIC, "spin_each"))
    return {MULTIPLE: multiple, LOCAL_BYTES: session.bench.claims.local_bytes}


def measure(session: Session) -> dict[str, int | None]:
    session.checks.append(memory.first_kernel(session.bench))
    if flaw := first_failure(session.checks):
        raise faults.WrongDataError(flaw)
    return _claims(session)


def verify(session: Session) -> list[Check]:
    claims, stated = _claims(session), session.value(LOCAL_BYTES)
    # A limit may be lower than it need be.
    if stated is not None and stated <= (claims[LOCAL_BYTES] or 0):
        claims[LOCAL_BYTES] = stated
    checks = (verification.against(session, key, claim) for key, claim in claims.items())
    return [memory.first_kernel(session.bench), *checks]
