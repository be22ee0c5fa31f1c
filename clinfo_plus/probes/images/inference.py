"""A feature is true only if its kernel built, ran and gave the right answer."""

from clinfo_plus.probes.images import KEY
from clinfo_plus.profile import features
from clinfo_plus.profile.features import Test
from clinfo_plus.profile.model import Findings


def infer(test: Test) -> Findings:
    return {KEY: features.verdict(test)}
