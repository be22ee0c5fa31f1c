"""A partial launch works if every work-item recorded the size that it should have."""

from typing import TypedDict

from clinfo_plus.probes.partial_launch import KEYS, METHOD
from clinfo_plus.profile.model import Finding, Findings

# Runs of [the recorded size, how many work-items in a row recorded it]; 0 where none wrote.
Runs = list[list[int]]


class Launches(TypedDict):
    options: str
    group: int
    refusal: str | None
    whole: Runs  # two whole groups, to show that the kernel works at all
    given: Runs  # two groups and one work-item
    left: Runs  # PRIME work-items, the group size left to the driver


class Samples(TypedDict):
    tried: list[Launches]
    claimed: bool | None


def _ran(launches: Launches) -> bool:
    group = launches["group"]
    return group > 1 and launches["whole"] == [[group, 2 * group], [0, group]]


def worked(launches: Launches) -> bool:
    group = launches["group"]
    return _ran(launches) and launches["given"] == [[group, 2 * group], [1, 1], [0, group]]


def _judge(tried: list[Launches]) -> dict[str, Finding]:
    if good := next(filter(worked, tried), None):
        sizes = [size for size, _ in good["left"] if size]
        partial = Finding.measured(True, METHOD).noting(groups_left_to_driver=sizes[:4] or None)
        reason = None if good["options"] else "it needs no options"
        return {
            KEYS[0]: partial,
            KEYS[1]: Finding.measured(good["options"] or None, METHOD, reason),
        }
    if not (ran := list(filter(_ran, tried))):
        reason = tried[0]["refusal"] or "a launch of whole groups of two or more did not work"
        return dict.fromkeys(KEYS, Finding.unknown(reason))
    refused = all(launches["refusal"] for launches in ran)
    reason = (
        "the driver refuses the launch" if refused else "the launch is accepted but runs wrongly"
    )
    return {
        KEYS[0]: Finding.measured(False, METHOD, reason),
        KEYS[1]: Finding.measured(None, METHOD, "no options make a partial launch work"),
    }


def infer(samples: Samples) -> Findings:
    findings = _judge(samples["tried"])
    return {**findings, KEYS[0]: findings[KEYS[0]]._replace(claim=samples["claimed"])}
