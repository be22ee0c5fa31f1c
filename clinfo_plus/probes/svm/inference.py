"""A feature is true only if its kernel built, ran and gave the right answer."""

from clinfo_plus.probes.svm import COARSE, FINE
from clinfo_plus.profile import features
from clinfo_plus.profile.features import Test
from clinfo_plus.profile.model import Findings


def infer(tests: dict[str, Test]) -> Findings:
    return {COARSE: features.verdict(tests["coarse"]), FINE: features.verdict(tests["fine"])}
