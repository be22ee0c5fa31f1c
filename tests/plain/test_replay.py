"""Samples recorded on real hardware give the findings that are known to be true of it."""

import json

import numpy as np
import pytest

from clinfo_plus.device.probes import (
    awkward,
    bank_model,
    cache_model,
    caches,
    padding,
    partial,
    width_model,
)
from clinfo_plus.device.timing import Deadline, Stopwatch
from clinfo_plus.profile.model import NOT_PROBED
from tests.support.runtimes import DATA


@pytest.fixture(params=sorted(DATA.glob("*.samples.json")), ids=lambda path: path.name)
def samples(request):
    return json.loads(request.param.read_text())


def test_all_three_witnesses_say_32(samples):
    finding = width_model.infer(samples["lockstep"])
    assert (finding.value, finding.details["neighbours"], finding.details["divergence"]) == (32,) * 3


def test_there_are_32_banks_of_4_bytes(samples):
    assert [finding.value for finding in bank_model.infer(samples["banks"]).values()] == [32, 4]


def test_partial_launches_are_refused_and_a_prime_size_is_slow(samples):
    assert partial.infer(samples["partial"])["launch.partial"].value is False
    assert awkward.infer(samples["awkward"]).value > 20


def test_the_caches_are_where_they_are_published_to_be():
    """Not under Zink, which keeps buffers in the host's memory."""
    samples = json.loads((DATA / "h200.samples.json").read_text())
    first, second = cache_model.infer(samples["caches"])["memory.caches"].value
    assert first["bytes"] == pytest.approx(230 << 10, 0.25)
    assert second["bytes"] == pytest.approx(25 << 20, 0.25)


def test_a_level_that_shows_no_plateau_lends_no_size_to_the_one_before():
    """An EPYC whose neighbours left it too little L3 to show. Its L2 is 1 MiB."""
    for curve in json.loads((DATA / "zen4-caches.json").read_text()):
        found = cache_model.infer(curve, on_cpu=True)["memory.caches"].value
        assert [cache["bytes"] for cache in found] == pytest.approx([32 << 10, 1 << 20], 0.25)


def test_a_ledge_in_a_shared_cache_makes_no_level():
    """An EPYC with three levels, whose share of the last came and went while it was timed."""
    for curve in json.loads((DATA / "zen3-caches.json").read_text()):
        found = cache_model.infer(curve, on_cpu=True)["memory.caches"].value
        assert [cache["latency_ns"] for cache in found] == pytest.approx([1.6, 4.2, 16], 0.1)


def test_one_core_of_many_shows_its_own_caches():
    """One of a Xeon's 16 cores, which has 48 KiB and 2 MiB."""
    for curve in json.loads((DATA / "xeon-caches.json").read_text()):
        found = cache_model.infer(curve, on_cpu=True)["memory.caches"].value
        assert [cache["bytes"] for cache in found] == pytest.approx([48 << 10, 2 << 20], 0.25)


def test_a_slow_largest_ring_makes_no_level_of_memory():
    """A Xeon with 48 KiB and 1.25 MiB, in a virtual machine that wins little of its L3."""
    for curve in json.loads((DATA / "icelake-caches.json").read_text()):
        found = cache_model.infer(curve, on_cpu=True)["memory.caches"].value
        assert [cache["latency_ns"] for cache in found] == pytest.approx([1.45, 4], 0.1)


def test_a_gpus_disturbed_largest_ring_makes_no_level(samples):
    curve = samples["caches"]
    disturbed = {name: [*curve[name], 2 * curve[name][-1]] for name in ("bytes", "nanoseconds")}
    first, second = (cache_model.infer(each)["memory.caches"] for each in (curve, disturbed))
    assert second.value == first.value


def explored(curve, seconds, *, on_cpu):
    """The caches found, with so much time to spend, on a device that has this curve."""
    seen = caches.explore(
        lambda size, _: np.interp(size, curve["bytes"], curve["nanoseconds"]),
        curve["bytes"][-1],
        caches.REVISITED if on_cpu else 0,
        Deadline(seconds),
    )
    return cache_model.infer(seen, on_cpu=on_cpu)["memory.caches"]


def test_a_cpus_own_caches_keep_their_sizes_when_time_runs_out():
    for curve in json.loads((DATA / "xeon-caches.json").read_text()):
        found = explored(curve, 0, on_cpu=True).value
        assert [cache["bytes"] for cache in found] == [48 << 10, 1792 << 10]


def test_a_gpus_caches_are_found_in_time_or_not_guessed(samples):
    curve = samples["caches"]
    assert explored(curve, 1000, on_cpu=False) == cache_model.infer(curve)["memory.caches"]
    assert explored(curve, 0, on_cpu=False).value is None


@pytest.mark.parametrize("overhead", [5e-6, 4e-4])
@pytest.mark.parametrize("step", [5e-9, 3e-8, 3e-7])
def test_the_cost_of_a_launch_makes_no_ring_slower_than_another(overhead, step):
    """Rusticl has only the host's clock, by which an empty launch takes 0.4 ms."""
    stopwatch = Stopwatch(None)
    stopwatch._overhead = overhead
    shortest = stopwatch.long_enough(caches.SHORTEST)
    for lines in np.geomspace(64, 1 << 20, 200).astype(int):
        found = caches.step_seconds(lambda n: overhead + n * caches.STEPS * step, lines, shortest)
        assert step < found < 1.1 * step


def test_one_element_of_padding_cures_each_tile(samples):
    for element in ("float", "float4"):
        assert padding.infer(samples[f"{element} tile"], NOT_PROBED).value == 1
