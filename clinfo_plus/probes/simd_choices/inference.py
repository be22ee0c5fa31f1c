"""A width counts if a kernel that asked for it was seen to have it."""

from typing import Any, TypedDict

from clinfo_plus.probes.simd_choices import KEY
from clinfo_plus.probes.simd_width import SHARED_CELL
from clinfo_plus.probes.simd_width.inference import Race, from_race
from clinfo_plus.profile.model import Finding, Findings


class Samples(TypedDict):
    races: dict[str, Race | None] | None  # by the width asked for; None if there is no choice
    only: list[Any]  # the value, source, method and reason of the one width
    claimed: list[int]


def infer(samples: Samples) -> Findings:
    if (races := samples["races"]) is None:
        only = Finding(*samples["only"])
        return {KEY: only._replace(value=only.value and [only.value])}
    ran = [int(size) for size, race in races.items() if race and from_race(race).value == int(size)]
    finding = Finding.measured(ran, SHARED_CELL) if ran else Finding.unknown("no such width ran")
    return {KEY: finding._replace(claim=samples["claimed"] or None)}
