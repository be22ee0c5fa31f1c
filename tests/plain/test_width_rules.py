"""When the width experiments may decide."""

import pytest

from clinfo_plus.probes.simd_width import KEY, NEIGHBOURS, SHARED_CELL, inference


def seen(method, lengths):
    """What work-items see when they advance in runs of these lengths."""
    if method == NEIGHBOURS:
        return [int(n < length - 1) for length in lengths for n in range(length)]
    return [sum(lengths[: n + 1]) - 1 for n, length in enumerate(lengths) for _ in range(length)]


def race(method, short, long=None, **more):
    runs = {16: short, 64: long or short}
    launches = [{"delay": delay, "seen": seen(method, runs[delay])} for delay in runs]
    usual = {"control": True, "sub_group": None, "pairs": False}
    return {"method": method, "launches": launches, **usual, **more}


def even(size):
    return [size] * (256 // size)


def sweep(*seconds):
    return {"blocks": [8, 16, 32, 64, 128], "seconds": seconds, "both": 2.0}


AT_32, AT_64 = sweep(2, 2, 1, 1, 1), sweep(2, 2, 2, 1, 1)


def width(first, second, divergence=(), claimed=(), **more):
    races = {"shared_cell": (SHARED_CELL, even(first)), "neighbours": (NEIGHBOURS, even(second))}
    samples = {name: race(*runs, **more) for name, runs in races.items()}
    return inference.infer(
        {**samples, "divergence": divergence, "claimed": claimed, "preferred": None}
    )[KEY]


@pytest.mark.parametrize("size", [1, 4, 16, 32, 64, 128])
def test_equal_runs_give_the_width(size):
    assert width(size, size).value == size


@pytest.mark.parametrize("method", [SHARED_CELL, NEIGHBOURS])
@pytest.mark.parametrize(
    ("short", "long"),
    [([256], [256]), ([64, 64], [32] * 4), ([32, 64, 32], [32, 64, 32])],
    ids=["the whole group", "changed by a longer spin", "unequal"],
)
def test_doubtful_runs_give_no_width(method, short, long):
    assert not inference.from_race(race(method, short, long)).known


def test_a_run_that_saw_another_runs_id_gives_no_width():
    swapped = race(SHARED_CELL, [32, 32])
    for launch in swapped["launches"]:
        launch["seen"].reverse()
    assert not inference.from_race(swapped).known


def test_divergence_needs_one_clean_step_in_every_sweep():
    ragged = sweep(2, 1, 1.6, 1, 1)
    assert inference.from_divergence([AT_32, AT_32]).value == 32
    for sweeps in ([AT_32, AT_64], [ragged, ragged], [sweep(2, 2, 2, 2, 2)] * 2, []):
        assert not inference.from_divergence(sweeps).known


def test_divergence_decides_only_where_the_races_cannot():
    assert width(32, 32, [AT_64]).value == 32
    assert width(256, 256, [AT_64])[:3] == (64, "measured", "divergence timing")


@pytest.mark.parametrize(
    ("witness", "words"),
    [
        ({"second": 32}, "neighbour watch gives 32"),
        ({"divergence": [AT_32]}, "divergence timing gives 32"),
        ({"sub_group": 32}, "sub-groups of 32"),
        ({"claimed": [64]}, "a width of 64"),
        ({"claimed": [8, 16, 32]}, "a width of 8"),
        ({"control": False}, "removed the load"),
    ],
)
def test_any_witness_can_deny_a_width_of_one(witness, words):
    finding = width(**{"first": 1, "second": 1, **witness})
    assert (finding.known, words in finding.reason) == (False, True)


def test_sub_groups_that_pocl_only_pretends_to_have_deny_nothing():
    assert width(1, 1, claimed=[1, 2, 4, 8], sub_group=256).value == 1


def test_two_widths_are_no_answer():
    assert not width(32, 64).known


@pytest.mark.parametrize("runs", [even(32), [32, 16, 16, 32, 32]], ids=["always", "at times"])
def test_intels_paired_execution_units_give_the_sub_group_size(runs):
    paired = race(SHARED_CELL, runs, sub_group=16, pairs=True)
    assert inference.from_race(paired).value == 16
    assert inference.from_race(paired | {"pairs": False}).value != 16
    assert width(64, 64, sub_group=16, pairs=True).value == 64
