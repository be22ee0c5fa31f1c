"""The bank model against a simulation that shares no code with it."""

import collections
import itertools

import numpy as np
import pytest

from clinfo_plus.probes.banks import KEYS
from clinfo_plus.probes.banks.inference import PATTERNS, STRIDES, fit, infer

GROUP, WORDS = 256, 8192


def simulate(banks, bank_bytes, lanes):
    """Cycles for each stride: a batch of lanes waits for the bank with most rows to serve."""

    def cycles(stride, spread, first):
        rows = collections.defaultdict(set)
        for lane in range(first, first + lanes):
            row, bank = divmod((lane * stride + lane % spread) % WORDS * 4 // bank_bytes, banks)
            rows[bank].add(row)
        return max(map(len, rows.values()))

    return np.array([np.mean([cycles(*p, n) for n in range(0, GROUP, lanes)]) for p in PATTERNS])


def curve(seconds, doubled=None, claimed=None):
    plain, spread = map(list, np.split(seconds, [len(STRIDES)]))
    setting = {"group": GROUP, "words": WORDS, "strides": STRIDES, "claimed": claimed}
    return setting | {
        "seconds": plain,
        "spread_seconds": spread,
        "doubled": doubled or 2 * plain[0],
    }


def found(*arguments, **more):
    findings = fit(curve(*arguments, **more))
    return tuple(findings[key].value for key in KEYS), findings[KEYS[0]].source


def noisy(seconds, spread, random):
    return seconds * np.exp(random.normal(0, spread, len(seconds)))


DESIGNS = list(itertools.product((16, 32, 64), (4, 8), (8, 16, 32, 64)))


@pytest.mark.parametrize(("banks", "bank_bytes", "lanes"), DESIGNS)
def test_each_design_is_found_through_noise_and_overhead(banks, bank_bytes, lanes):
    random, cycles = np.random.default_rng(1), simulate(banks, bank_bytes, lanes)
    for overhead in (0, 0.3, 1):
        assert found(noisy(cycles + overhead, 0.015, random))[0] == (banks, bank_bytes)


@pytest.mark.parametrize("spread", [0.05, 0.15, 0.5])
def test_heavy_noise_gives_the_truth_or_nothing(spread):
    random = np.random.default_rng(2)
    for banks, bank_bytes, lanes in DESIGNS * 3:
        seconds = noisy(simulate(banks, bank_bytes, lanes) + random.uniform(0, 3), spread, random)
        assert found(seconds) in [((banks, bank_bytes), "measured"), ((None, None), "unknown")]


@pytest.mark.parametrize(("banks", "bank_bytes"), [(8, 4), (128, 4), (32, 16)])
def test_a_design_outside_the_range_is_not_taken_for_its_neighbour(banks, bank_bytes):
    assert found(simulate(banks, bank_bytes, 32)) == ((None, None), "unknown")


@pytest.mark.parametrize(
    "shape",
    [
        np.ones(len(PATTERNS)),
        np.linspace(2500, 2950, len(PATTERNS)),
        np.minimum(np.array(PATTERNS)[:, 0], 16).astype(float),
        np.where(np.array(PATTERNS)[:, 0] >= 32, 6.0, 1.0),
    ],
    ids=["flat", "drifting", "a cache line filling", "a cache running out"],
)
def test_curves_without_banks_give_null_however_noisy(shape):
    random = np.random.default_rng(3)
    for spread in (0, 0.02, 0.1, 0.3, 1) * 8:
        assert found(noisy(shape, spread, random))[0] == (None, None)


def test_a_flat_curve_denies_banks_only_if_it_was_the_reads_that_were_timed():
    flat = np.ones(len(PATTERNS))
    assert (found(flat)[1], found(flat, doubled=1.05)[1]) == ("measured", "unknown")


def test_a_flat_curve_denies_no_banks_that_the_driver_reports():
    assert found(np.ones(len(PATTERNS)), claimed=32) == ((None, None), "unknown")


def test_two_kernels_that_disagree_give_no_banks():
    flat, banked = curve(np.ones(len(PATTERNS))), curve(simulate(32, 4, 32))
    for reads, chain in ((flat, banked), (banked, flat)):
        assert not infer({"reads": reads, "chain": chain, "clock": "host"})[KEYS[0]].known
