"""A compiler that removes an experiment must not get "nothing was seen" published."""

import pytest

from tests.support import runtimes
from tests.support.fixtures import rewrite

# What Mesa's GPU compilers do to a load that they can predict.
FORWARDED = rewrite("= cells[apart];", "= get_local_id(0);")
HOISTED = rewrite("= cells[id + apart];", "= 0;")
MERGED = rewrite("word += step;", ";")


@pytest.fixture
def eight_wide(quick_profiles):
    return quick_profiles(runtimes.RUSTICL)


def test_with_one_load_removed_the_other_kernel_finds_the_width(eight_wide):
    eight_wide.layer(FORWARDED)
    device = eight_wide.again("simd_width", "banks")
    evidence = device["evidence"]["simd.group_size"]
    assert (device["simd"]["group_size"], evidence["method"]) == (8, "neighbour watch")
    assert "removed the load" in evidence["reason"]


def test_with_every_load_removed_nothing_is_denied(eight_wide):
    eight_wide.layer(FORWARDED, HOISTED, MERGED)
    device = eight_wide.again("simd_width", "banks")
    # Divergence timing may still see it.
    assert device["simd"]["group_size"] in (8, None)
    assert device["evidence"]["local_memory.banks"]["source"] == "unknown"


def test_a_width_of_one_that_passes_its_control_still_needs_the_other_witnesses(eight_wide):
    eight_wide.layer(rewrite("= cells[apart];", "= apart ? cells[apart] : get_local_id(0);"))
    device = eight_wide.again("simd_width", "banks")
    assert device["simd"]["group_size"] is None
    assert "neighbour watch gives 8" in device["evidence"]["simd.group_size"]["reason"]

    eight_wide.edit({"simd.group_size": 1})
    assert eight_wide.selftest(expect=1, of=[])["simd.group_size"]["outcome"] == "failed"


def test_the_selftest_passes_no_value_on_the_word_of_the_kernel_that_found_it(eight_wide):
    eight_wide.layer(HOISTED, "launch diverge nothing", rewrite("word = window[word];", ";"))
    checks = eight_wide.selftest(of=[])
    for key in ("simd.group_size", "simd.group_sizes", "local_memory.banks"):
        assert checks[key]["outcome"] == "inconclusive"
