"""The best rate and its settings."""

from clinfo_plus.probes.transpose import fields
from clinfo_plus.profile import timings
from clinfo_plus.profile.model import Findings
from clinfo_plus.profile.timings import Tuning


def infer(samples: Tuning, element: str) -> Findings:
    return timings.tuned(samples, [field.key for field in fields(element)])
