"""A feature is true only if its kernel built, ran and gave the right answer."""

from typing import TypedDict

from clinfo_plus.probes.sub_groups import EXTENSION, NAME, OPTIONS, SIZE_KEY, SUPPORTED
from clinfo_plus.profile import features
from clinfo_plus.profile.features import Test
from clinfo_plus.profile.model import Finding, Findings


class Samples(TypedDict):
    test: Test
    group: int
    size: int
    extension: bool  # whether the compiler knows it


def infer(samples: Samples) -> Findings:
    test = samples["test"]
    size = features.beside(test, samples["size"])
    if size.value == samples["group"]:
        size = Finding.unknown(f"the whole group of {size.value} was one sub-group")
    return {
        SUPPORTED: features.verdict(test),
        SIZE_KEY: size,
        OPTIONS: features.options_needed(test),
        EXTENSION: features.beside(test, NAME if samples["extension"] else None),
    }
