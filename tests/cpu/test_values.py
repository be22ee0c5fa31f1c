"""The headline values, on runtimes whose true ones are known."""

import json

import pytest

from clinfo_plus.profile.catalog import PROBES
from tests.support import oclgrind, runtimes
from tests.support.fixtures import MAX_GROUP, answer
from tests.support.machine import value, values


def test_probe_finds_the_true_values(quick_profiles, runtime):
    [device] = quick_profiles(runtime).devices
    assert device["status"] == "valid"
    assert values(device, runtime.truth) == runtime.truth
    assert device["evidence"]["simd.group_size"]["method"] == "lockstep"


def test_every_value_has_evidence_and_every_null_a_reason(quick_profiles, runtime):
    [device] = quick_profiles(runtime).devices
    quick = {key for probe in PROBES.values() if probe.depth != "full" for key in probe.keys}
    assert {*device["evidence"]} == quick
    for key, evidence in device["evidence"].items():
        assert value(device, key) is not None or evidence["reason"]


def test_the_drivers_claim_is_kept_beside_the_measured_width(quick_profiles):
    [device] = quick_profiles(runtimes.CLOVER).devices
    assert device["simd"]["preferred_multiple"] == 32
    assert device["evidence"]["simd.group_size"]["reported"] == 32


def test_each_width_that_a_kernel_can_ask_for_is_listed(quick_profiles):
    [device] = quick_profiles(runtimes.INTEL).devices
    assert {4, 8, 16, 32} <= set(device["simd"]["group_sizes"])


def test_the_soak_records_the_fault_rate_that_it_rules_out(quick_profiles):
    evidence = quick_profiles(runtimes.POCL).devices[0]["evidence"]["launch.max_group_size"]
    assert evidence["clean_launches"] >= 660
    assert 0 < evidence["fault_rate_below"] <= 0.007


@pytest.mark.parametrize("mesa", [runtimes.CLOVER, runtimes.RUSTICL], ids=lambda r: r.name)
def test_the_width_follows_mesas_vector_width_whatever_is_cached(quick_profiles, mesa):
    machine = quick_profiles(mesa)
    assert machine.devices[0]["simd"]["group_size"] == 8
    for bits, width in ((128, 4), (256, 8)):
        machine.environment["LP_NATIVE_VECTOR_WIDTH"] = str(bits)
        assert machine.probe("--only", "simd_width")["simd"]["group_size"] == width


def test_the_width_does_not_rest_on_volatile(quick_profiles, runtime):
    machine = quick_profiles(runtime)
    layer = machine.layer("option * -Dvolatile=")
    assert machine.again("simd_width")["simd"]["group_size"] == runtime.width
    assert {"-Dvolatile=" in options for options in layer.noted("build")} == {True}


def test_pyopencls_build_options_change_nothing(probed_pocl):
    pocl = probed_pocl
    pocl.environment["PYOPENCL_BUILD_OPTIONS"] = (
        "-Dbarrier(x)= -cl-single-precision-constant -Dspin="
    )
    assert (
        values(pocl.again("first_kernel", "simd_width"), runtimes.POCL.truth) == runtimes.POCL.truth
    )


@pytest.mark.parametrize("limit", [1, 12])
def test_a_tiny_device_is_valid_within_its_limit(pocl, limit):
    pocl.layer(answer("device", MAX_GROUP, limit, "N"))
    device = pocl.probe()
    assert (device["status"], device["launch"]["max_group_size"]) == ("valid", limit)
    # A group of one cannot show a width.
    assert device["simd"]["group_size"] == (1 if limit > 1 else None)


def test_the_json_copy_has_the_same_content(quick_profiles):
    machine = quick_profiles(runtimes.POCL)
    assert json.loads(machine.path.with_suffix(".json").read_text()) == machine.profile


def test_oclgrind_finds_races_only_in_the_kernels_that_race_by_design(machine):
    machine.install(runtimes.OCLGRIND)
    log = machine.directory / "oclgrind.log"
    machine.environment.update(
        OCLGRIND_DATA_RACES="1",
        OCLGRIND_LOG=str(log),
        OCLGRIND_MAX_ERRORS="1000000",
        OCLGRIND_MAX_WGSIZE="64",
    )
    assert machine.probe()["status"] == "valid"
    faults = oclgrind.faults(log)
    racing = {name for fault, name in faults if "data race" in fault}
    assert racing == {"lockstep", "watch_neighbour"}
    # It builds these, and then cannot run them.
    assert {name for _, name in faults} - racing <= {"use_generic", "half_arithmetic"}
