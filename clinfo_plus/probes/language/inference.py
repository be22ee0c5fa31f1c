"""A feature is true only if its kernel built, ran and gave the right answer."""

from typing import TypedDict

from clinfo_plus.probes.language import ASSEMBLY, COLLECTIVES, GENERIC
from clinfo_plus.profile import features
from clinfo_plus.profile.features import Test
from clinfo_plus.profile.model import Findings


class Samples(TypedDict):
    generic: Test
    collectives: Test
    assembly: Test
    dialect: str | None


def infer(samples: Samples) -> Findings:
    return {
        GENERIC: features.verdict(samples["generic"]),
        f"{GENERIC}_options": features.options_needed(samples["generic"]),
        COLLECTIVES: features.verdict(samples["collectives"]),
        f"{COLLECTIVES}_options": features.options_needed(samples["collectives"]),
        ASSEMBLY: features.verdict(samples["assembly"])._replace(value=samples["dialect"]),
    }
