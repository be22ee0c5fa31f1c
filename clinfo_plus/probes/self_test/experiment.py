"""Memory patterns, then transposes, reductions and scans on whole numbers and floats."""

from clinfo_plus.device import faults
from clinfo_plus.device.selftest import memory, suite
from clinfo_plus.device.selftest.checks import first_failure
from clinfo_plus.device.selftest.elements import FLOAT, INT
from clinfo_plus.device.session import Session
from clinfo_plus.profile.model import Check


def verify(session: Session) -> list[Check]:
    return [memory.patterns(session.bench), *suite.checks(session.bench, session.entry, INT, FLOAT)]


def measure(session: Session) -> None:
    session.checks += verify(session)
    if flaw := first_failure(session.checks):
        raise faults.WrongDataError(flaw)
