"""Doubles are supported through the first extension that works."""

from typing import TypedDict

from clinfo_plus.probes import group_limit
from clinfo_plus.probes.fp64 import EXTENSION, METHOD, SUPPORTED
from clinfo_plus.profile.model import Finding, Findings


class Samples(TypedDict):
    listed: list[str]
    flaws: dict[str, str | None]  # for each extension tried, what was wrong with it
    kernels_failed: bool  # whether its arithmetic was right, but not the self-test's kernels


def infer(samples: Samples) -> Findings:
    flaws = samples["flaws"]
    working = next((name for name in flaws if not flaws[name]), None)
    method = group_limit.METHOD if samples["kernels_failed"] else METHOD
    found = Finding.measured(working, method, "; ".join(filter(None, flaws.values())) or None)
    if not samples["listed"]:
        found = Finding.reported(None, "the driver lists no extension for doubles")
    return {
        SUPPORTED: found._replace(value=bool(working), claim=bool(samples["listed"]) or None),
        EXTENSION: found._replace(claim=samples["listed"] or None),
    }
