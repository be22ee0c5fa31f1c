"""Contraction, denormals and filter weights on real compilers, as they are and as altered."""

import pytest

from tests.support import runtimes
from tests.support.fixtures import rewrite
from tests.support.machine import value

PROBES = "float_arithmetic", "image_filter"
KEYS = "math.contraction", "math.denormals", "images.filter_bits"
ARITHMETIC, PLACE = "kernel void float_forms", "linear_sampler, places[i]"


def probed(machine, *names):
    machine.run("probe", *(f"--only={name}" for name in names or PROBES))
    [device] = machine.devices
    assert device["status"] == "valid"
    return device


def found(device):
    return [value(device, key) for key in KEYS]


def test_each_runtime_behaves_as_it_is_known_to(quick_profiles, runtime):
    device = probed(quick_profiles(runtime))
    contraction, denormals, bits = found(device)
    assert bits == (23 if device["images"]["supported"] else None)
    assert bits or "no images" in device["evidence"]["images.filter_bits"]["reason"]
    assert None not in (contraction, denormals)
    assert denormals or not device["evidence"]["math.denormals"]["reported"]
    if runtime in (runtimes.POCL, runtimes.INTEL):
        assert contraction == "expression"


@pytest.mark.parametrize(("mode", "truth"), [("off", "none"), ("fast", "any")])
def test_a_compiler_with_another_default_is_told_apart(probed_pocl, mode, truth):
    probed_pocl.layer(rewrite(ARITHMETIC, f"\n#pragma clang fp contract({mode})\n{ARITHMETIC}"))
    assert probed(probed_pocl, "float_arithmetic")["math"]["contraction"] == truth


def test_flushed_denormals_are_seen_whatever_the_driver_claims(quick_profiles):
    machine = quick_profiles(runtimes.INTEL)
    machine.layer("option * -cl-denorms-are-zero")
    device = probed(machine, "float_arithmetic")
    assert device["math"] == {"contraction": "expression", "denormals": False}
    assert device["evidence"]["math.denormals"]["reported"] is True


@pytest.mark.parametrize("rounding", ["rint", "floor"])
def test_a_sampler_with_8_bit_weights_is_told_apart(probed_pocl, rounding):
    probed_pocl.layer(rewrite(PLACE, f"linear_sampler, {rounding}(places[i] * 256) / 256"))
    assert probed(probed_pocl, "image_filter")["images"]["filter_bits"] == 8


def test_kernels_that_do_nothing_give_no_value(probed_pocl):
    probed_pocl.layer("launch float_forms nothing", "launch sample_ramp nothing")
    device = probed(probed_pocl)
    assert found(device) == [None] * 3
    assert all(device["evidence"][key]["reason"] for key in KEYS)


def test_a_filter_that_crashes_the_driver_costs_only_its_own_value(probed_pocl):
    probed_pocl.layer("launch sample_ramp crash")
    device = probed(probed_pocl)
    assert found(device) == ["expression", True, None]
    assert "crashed the driver" in device["evidence"]["images.filter_bits"]["reason"]


def test_the_selftest_passes_true_values_and_names_false_ones(probed_pocl):
    probed(probed_pocl)
    checks = probed_pocl.selftest(of=["math", "images"])
    assert [checks[key]["outcome"] for key in KEYS] == ["passed"] * 3
    probed_pocl.edit(dict(zip(KEYS, ("any", False, 8), strict=True)))
    checks = probed_pocl.selftest(of=["math", "images"], expect=1)
    assert {name for name, check in checks.items() if check["outcome"] == "failed"} == {*KEYS}
