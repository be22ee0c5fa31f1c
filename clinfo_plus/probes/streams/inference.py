"""The best rate, and for the reduction its settings."""

from clinfo_plus.probes.streams import FIELDS
from clinfo_plus.profile import timings
from clinfo_plus.profile.model import Findings
from clinfo_plus.profile.timings import Tuning


def infer(samples: Tuning, name: str) -> Findings:
    return timings.tuned(samples, [field.key for field in FIELDS[name]])
