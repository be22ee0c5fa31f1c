"""A feature is true only if its kernel built, ran and gave the right answer."""

from clinfo_plus.probes.fp16 import ARITHMETIC, EXTENSION, NAME, STORAGE
from clinfo_plus.profile import features
from clinfo_plus.profile.features import Test
from clinfo_plus.profile.model import Findings


def infer(tests: dict[str, Test]) -> Findings:
    return {
        STORAGE: features.verdict(tests["storage"]),
        ARITHMETIC: features.verdict(tests["arithmetic"]),
        EXTENSION: features.beside(tests["arithmetic"], NAME),
    }
