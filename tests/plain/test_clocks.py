"""When a device's timer is believed, and when a GPU counts as shared."""

import itertools
import json

import pytest

from clinfo_plus.device.sharing import loses_time, was_interrupted
from clinfo_plus.device.timing import Reading, timer_agrees
from tests.support.runtimes import DATA


@pytest.mark.parametrize(
    ("long", "round_trip", "trusted"),
    [
        (Reading(0.00502, 0.005, 0.00001), 0.00002, True),
        (Reading(0.0145, 0.012, 0.0024), 0.0024, True),
        (Reading(0.005, 0.00003, 0.00496), 0.00002, False),
        (Reading(0.005, 0.004, 0.001), 0.00002, False),
        (Reading(0.005, 1e-9, 1e-9), 0.0004, False),
        (Reading(0.005, 0.05, 0), 0.00002, False),
    ],
    ids=["true", "behind a neighbour", "starts at the end", "starts late", "stopped", "fast"],
)
def test_a_timer_must_account_for_a_long_launch(long, round_trip, trusted):
    assert timer_agrees(long, round_trip) is trusted


@pytest.mark.parametrize(
    ("intervals", "shared"),
    [([0.6] * 24, False), ([1.5, 1.6, 1.4] * 8, False), ([0.6, 0.6, 0.6, 2.9] * 6, True)],
    ids=["idle", "idle, and slow to start each launch", "time-sliced"],
)
def test_only_uneven_turns_make_a_gpu_busy(intervals, shared):
    assert was_interrupted([end / 1000 for end in itertools.accumulate(intervals)]) is shared


@pytest.mark.parametrize("card", ["h100", "zink-h200"])
def test_recorded_launches_show_a_neighbour_and_only_then(card):
    """`benchmarks.neighbours --record` made these. The host's clock sees only long turns."""
    seen = {}
    for work, looks in json.loads((DATA / f"{card}.sharing.json").read_text()).items():
        for times in looks:
            seen.setdefault((work, times["clock"]), set()).add(loses_time(times))
    assert seen.pop(("rest", "device")) == seen.pop(("rest", "host")) == {False}
    assert [found for (_, clock), found in seen.items() if clock == "device"] == [{True}] * 5
    assert seen["matrix products", "host"] == seen["copies", "host"] == {True}
