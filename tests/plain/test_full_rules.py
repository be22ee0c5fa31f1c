"""The full probe's inferences, on curves and answers whose truth is known."""

import numpy as np
import pytest

from clinfo_plus.probes.caches import inference as cache_model
from clinfo_plus.probes.math import experiment as functions
from clinfo_plus.probes.padding import inference as padding
from clinfo_plus.probes.shapes import inference as shapes

SIZES = np.unique(np.geomspace(4 << 10, 128 << 20, 61).astype(int))


def cache_findings(nanoseconds, flushed=90, on_cpu=False):
    curve = {"bytes": SIZES.tolist(), "nanoseconds": list(nanoseconds), "flushed": flushed}
    return cache_model.infer(curve | {"on_cpu": on_cpu, "clock": "device"}).values()


def caches(nanoseconds, flushed=90, on_cpu=False):
    return [finding.value for finding in cache_findings(nanoseconds, flushed, on_cpu)]


def staircase(*levels, memory):
    """Caches that replace the oldest line, so that each one's edge is sharp."""
    return np.select([size >= SIZES for size, _ in levels], [time for _, time in levels], memory)


def hierarchy(*levels, memory):
    """Caches that replace lines at random, so that each one's edge is gradual."""
    times, missing = np.zeros(len(SIZES)), np.ones(len(SIZES))
    for size, latency in levels:
        hits = np.minimum(1, size / SIZES) ** 2
        times, missing = times + missing * hits * latency, missing * (1 - hits)
    return times + missing * memory


def noisy(times):
    """Twenty runs, each with some spikes."""
    random = np.random.default_rng(1)
    for _ in range(20):
        run = times * random.uniform(1, 1.05, len(SIZES))
        run[random.integers(len(SIZES) - 1, size=3)] *= 3
        yield run


@pytest.mark.parametrize(
    "levels", [[(32 << 10, 1), (1 << 20, 4), (16 << 20, 15)], [(16 << 10, 8), (2 << 20, 30)]]
)
def test_each_level_is_found_through_noise_and_spikes(levels):
    for times in noisy(hierarchy(*levels, memory=90)):
        found, latency = caches(times)
        assert [cache["bytes"] for cache in found] == pytest.approx([s for s, _ in levels], 0.3)
        assert [cache["latency_ns"] for cache in found] == pytest.approx(
            [t for _, t in levels], 0.2
        )
        assert latency == pytest.approx(90, 0.1)


@pytest.mark.parametrize(
    "times",
    [np.full(len(SIZES), 50.0), SIZES**0.5, np.where(SIZES > 256 << 10, 5.5, 4.0)],
    ids=["flat", "a steady rise", "address translation running out"],
)
def test_no_level_is_invented(times):
    assert caches(times) == [None, None]


def test_a_cpu_with_a_true_fourth_level_keeps_it():
    levels = [(32 << 10, 1), (256 << 10, 3), (4 << 20, 10), (48 << 20, 35)]
    found, _ = caches(staircase(*levels, memory=90), on_cpu=True)
    assert [cache["bytes"] for cache in found] == pytest.approx([s for s, _ in levels], 0.3)


@pytest.mark.parametrize("on_cpu", [False, True], ids=["gpu", "cpu"])
@pytest.mark.parametrize("shape", [staircase, hierarchy])
@pytest.mark.parametrize(
    ("levels", "distinct"),
    [
        ([(32 << 10, 4), (512 << 10, 5.8), (16 << 20, 25)], 2),
        ([(32 << 10, 4), (256 << 10, 6.8), (16 << 20, 25)], 2),
        ([(32 << 10, 1), (512 << 10, 8), (8 << 20, 12)], 0),
    ],
)
def test_two_close_levels_are_left_out_and_the_other_stays(levels, distinct, shape, on_cpu):
    size, nanoseconds = levels[distinct]
    for times in noisy(shape(*levels, memory=90)):
        [found], _ = caches(times, on_cpu=on_cpu)
        assert found == pytest.approx({"bytes": size, "latency_ns": nanoseconds}, 0.35)


@pytest.mark.parametrize(("on_cpu", "second"), [(False, 64 << 10), (True, 256 << 10)])
def test_with_only_two_close_levels_the_caches_are_unknown_but_not_the_latency(on_cpu, second):
    times = staircase((32 << 10, 10), (second, 15), memory=90)
    found, latency = cache_findings(times, on_cpu=on_cpu)
    assert (found.known, latency.value) == (False, 90)
    assert "may be two caches" in found.reason


def test_a_cpus_level_survives_running_out_of_tlb_entries():
    """Entries for 384 KiB, and a miss that costs half as much as a load from the second level."""
    misses = np.maximum(0, 1 - (384 << 10) / SIZES)
    for times in noisy(staircase((32 << 10, 1), (1 << 20, 4), memory=90) + 2 * misses):
        found, _ = caches(times, on_cpu=True)
        assert [cache["bytes"] for cache in found] == pytest.approx([32 << 10, 1 << 20], 0.3)


def test_a_cache_as_large_as_the_largest_ring_leaves_the_latency_unknown():
    assert caches(hierarchy((32 << 10, 1), (96 << 20, 10), memory=90))[1] is None


@pytest.mark.parametrize("flushed", [90, None])
def test_a_cache_that_holds_every_ring_is_not_taken_for_memory(flushed):
    found, latency = caches(hierarchy((32 << 10, 1), (256 << 20, 30), memory=90), flushed)
    assert (len(found), latency) == (1, None)


@pytest.mark.parametrize(
    ("columns", "least"),
    [
        ([32, 1, 2, 1, 4], 1),
        ([16, 2, 1, 2, 2], 2),
        ([1.1, 1, 1, 1, 1], None),
        ([8, 8, 8, 8, 8], None),
        ([1.4, 1, 1, 1, 1], None),
    ],
)
def test_the_least_padding_that_cures(columns, least):
    assert least_padding(columns) == least


def least_padding(columns, banks="present", on_cpu=False):
    row, *columns = (
        {"seconds": t, "spread": 0, "repeats": 9, "clock": "host"} for t in [1, *columns]
    )
    samples = {"row": row, "columns": columns, "banks": banks, "on_cpu": on_cpu}
    return padding.infer(samples, "float")["local_memory.padding.float"].value


def test_a_gpu_needs_no_padding_only_where_banks_were_ruled_out():
    flat = [1] * 5
    assert [least_padding(flat, banks) for banks in ("absent", "unknown", "present")] == [
        0,
        None,
        None,
    ]
    assert least_padding(flat, "unknown", on_cpu=True) == 0


def test_of_shapes_that_tie_the_widest_is_best():
    seconds = {"256x1": 1.2, "128x2": 1.01, "64x4": 1.0, "32x8": 1.5}
    [finding] = shapes.infer({"seconds": seconds, "clock": "host"}).values()
    assert (finding.value, finding.tied) == ([128, 2], ["128x2", "64x4"])


def test_an_ulp_is_the_gap_between_floats():
    exact = np.array([1.5, 3e20, -7e-9, 1e-41], np.float32)
    two_up = np.nextafter(np.nextafter(exact, np.inf), np.inf)
    assert functions.ulp_errors(two_up, exact.astype(np.float64)).tolist() == [2] * 4


def test_the_results_of_special_arguments():
    exact, flushed = np.array([1e-20]), np.array([0.0])
    assert functions.special_result(exact, exact, flushed) == "right"
    assert functions.special_result(flushed, exact, flushed) == "flushed to zero"
    assert functions.special_result(flushed, -flushed, -flushed) == "gives 0 for -0"
