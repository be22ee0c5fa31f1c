"""From the search to the limit, and how sure we are of it."""

from typing import TypedDict

from clinfo_plus.probes.group_limit import KEY, METHOD
from clinfo_plus.profile.model import Finding, Findings

CONFIDENCE = 0.99


class Samples(TypedDict):
    size: int
    clean_launches: int
    reported: int
    errors: dict[str, str]  # by the size that gave wrong data
    refused: bool  # whether the driver allows larger groups, but does not launch them


def infer(samples: Samples) -> Findings:
    reason = "the driver refuses to launch a larger group" if samples["refused"] else None
    if errors := samples["errors"]:
        reason = f"groups of {min(map(int, errors))} gave wrong data"
    launches = samples["clean_launches"]
    finding = Finding.measured(
        samples["size"],
        METHOD,
        reason,
        clean_launches=launches,
        # A fault this frequent would have shown in so many launches.
        fault_rate_below=float(f"{1 - (1 - CONFIDENCE) ** (1 / launches):.2g}"),
        errors=errors or None,
    )
    return {KEY: finding._replace(claim=samples["reported"])}
