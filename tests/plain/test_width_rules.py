"""When the width experiments may decide."""

import pytest

from clinfo_plus.device.probes import divergence, lockstep
from clinfo_plus.profile.model import Finding


def runs(*lengths):
    """What work-items see when they advance in runs of these lengths."""
    return [sum(lengths[: n + 1]) - 1 for n, length in enumerate(lengths) for _ in range(length)]


def width(short, long):
    return lockstep.infer([{"delay": 16, "seen": short}, {"delay": 64, "seen": long}])


@pytest.mark.parametrize("size", [1, 4, 16, 32, 64, 128])
def test_equal_runs_give_the_width(size):
    seen = runs(*[size] * (256 // size))
    assert width(seen, seen).value == size


@pytest.mark.parametrize(
    ("short", "long"),
    [
        (runs(256), runs(256)),
        (runs(64, 64), runs(32, 32, 32, 32)),
        (runs(32, 64, 32), runs(32, 64, 32)),
        ([63] * 32 + [31] * 32, [63] * 32 + [31] * 32),
    ],
    ids=["the whole group", "changed by a longer spin", "unequal", "another run's id"],
)
def test_doubtful_runs_give_no_width(short, long):
    assert not width(short, long).known


def sweep(*seconds):
    return {"blocks": [8, 16, 32, 64, 128], "seconds": seconds, "both": 2.0}


def test_divergence_needs_one_clean_step_in_every_sweep():
    at_32, at_64, ragged = sweep(2, 2, 1, 1, 1), sweep(2, 2, 2, 1, 1), sweep(2, 1, 1.6, 1, 1)
    assert divergence.infer([at_32, at_32]).value == 32
    for sweeps in ([at_32, at_64], [ragged, ragged], [sweep(2, 2, 2, 2, 2)] * 2):
        assert not divergence.infer(sweeps).known


def test_divergence_decides_only_where_lockstep_cannot():
    timing = Finding.measured(64, divergence.METHOD)
    assert divergence.weigh(Finding.measured(32, "lockstep"), timing).value == 32
    assert divergence.weigh(Finding.unknown("too wide"), timing)[:3] == timing[:3]
