"""The peak is the best rate of any form of the kernel."""

from clinfo_plus.probes.peak import FIELDS
from clinfo_plus.profile import timings
from clinfo_plus.profile.model import Findings
from clinfo_plus.profile.timings import Rate


def infer(rates: dict[str, Rate], name: str) -> Findings:
    return {FIELDS[name].key: timings.best(rates)}
