"""A feature is true only if its kernel built, ran and gave the right answer."""

from clinfo_plus.probes.atomics import C11, C11_OPTIONS, INT32, INT64, INT64_EXTENSION, NAME
from clinfo_plus.profile import features
from clinfo_plus.profile.features import Test
from clinfo_plus.profile.model import Findings


def infer(tests: dict[str, Test]) -> Findings:
    return {
        INT32: features.verdict(tests["INT32"]),
        INT64: features.verdict(tests["INT64"]),
        INT64_EXTENSION: features.beside(tests["INT64"], NAME),
        C11: features.verdict(tests["C11"]),
        C11_OPTIONS: features.options_needed(tests["C11"]),
    }
