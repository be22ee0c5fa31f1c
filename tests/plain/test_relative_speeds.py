"""Timing methods against each other on cores that other work comes to and leaves."""

import itertools
from types import SimpleNamespace

import numpy as np
import pytest

from clinfo_plus.device.timing import LEAST_TURNS, SETTLING_TURNS, TURN_SECONDS, Deadline, Stopwatch


class Scripted(Stopwatch):
    """An action is its own seconds on idle cores. Each launch is slowed by the next factor."""

    _overhead = 0

    def __init__(self, slowdowns):
        limits = SimpleNamespace(compute_units=2)
        super().__init__(SimpleNamespace(random=np.random.default_rng(1), limits=limits))
        self._slowdowns, self.launches = iter(slowdowns), 0

    def once(self, action):
        self.launches += 1
        return action * next(self._slowdowns)


def busy(seed):
    """Spells with one, two or three programs on a core, and now and then a long wait."""
    random = np.random.default_rng(seed)
    while True:
        share = random.integers(1, 4)
        for _ in range(random.integers(1, 12)):
            yield share * random.lognormal(0, 0.1) * random.choice([1, 10], p=[0.8, 0.2])


def test_idle_cores_need_only_the_first_turns():
    stopwatch = Scripted(itertools.repeat(1))
    assert stopwatch.relative_speeds([4, 2, 8], Deadline(60)) == [1, 2, 0.5]
    assert stopwatch.launches == 3 * SETTLING_TURNS


@pytest.mark.parametrize("lucky", [0, 1])
def test_one_launch_that_had_every_core_decides_nothing(lucky):
    stopwatch = Scripted(1 if n == lucky else 2 for n in itertools.count())
    assert stopwatch.relative_speeds([1.3, 1], Deadline(60)) == pytest.approx([1, 1.3])


def test_busy_cores_give_the_speeds_of_idle_ones():
    for seed in range(50):
        speeds = Scripted(busy(seed)).relative_speeds([1.3, 1], Deadline(60))
        assert speeds == pytest.approx([1, 1.3], 0.08)


def test_the_turns_end_at_the_deadline_though_nothing_is_settled():
    stopwatch = Scripted(busy(0))
    stopwatch.relative_speeds([1, 1], Deadline(0))
    assert stopwatch.launches == 2 * LEAST_TURNS


def test_waits_for_a_core_do_not_shrink_the_work():
    def work(slowdowns):
        return Scripted(slowdowns).items_for_turn(lambda items: items / 8192 * TURN_SECONDS, 256)

    assert work(itertools.repeat(1)) == work(itertools.cycle([100] * 5 + [1])) == 8192
