"""Devices that compute wrongly, always or now and then."""

import pytest

from tests.support import runtimes
from tests.support.fixtures import (
    ENDED,
    EXTENSIONS,
    KERNEL_MAX_GROUP,
    PREFERRED_MULTIPLE,
    STARTED,
    answer,
    rewrite,
)


@pytest.fixture
def small(probed_pocl):
    """PoCL, which the layer gives a limit of 256."""
    layer = probed_pocl.layer
    probed_pocl.layer = lambda *rules: layer(answer("kernel", KERNEL_MAX_GROUP, 256, "N"), *rules)
    return probed_pocl


def test_a_rare_fault_at_large_groups_lowers_the_limit(small):
    small.layer("corrupt 256 143")
    device = small.again("group_limit")
    evidence = device["evidence"]["launch.max_group_size"]
    assert (device["status"], device["launch"]["max_group_size"]) == ("valid", 128)
    assert (evidence["reported"], list(evidence["errors"])) == (256, ["256"])
    assert evidence["clean_launches"] == 2000
    assert small.selftest(of=[])["launch.max_group_size"]["outcome"] == "passed"

    small.edit({"launch.max_group_size": 256})
    assert small.selftest(expect=1, of=[])["launch.max_group_size"]["outcome"] == "failed"


def test_a_fault_at_every_size_condemns_the_device(small):
    small.layer("corrupt 2 50")
    device = small.again("group_limit", expect=1)
    assert device["status"] == "invalid"
    assert "every group size" in device["reason"]
    assert "hardware or its driver" in device["reason"]
    assert "invalid" in small.run("get", "simd.preferred_multiple", "--default", 1, expect=1).stderr


@pytest.mark.parametrize(
    ("rule", "reason"),
    [
        ("launch * nothing", "wrote nothing"),
        (rewrite("= ~in[", "= 1 | ~in["), "memory patterns"),
        (rewrite("tile[x * pitch + y];", "tile[y * pitch + x];"), "transpose"),
        (rewrite("    if (id == 0)", "    sums[sums_start - 1] = 7; if (id == 0)"), "outside"),
        (rewrite("% 16 == 0;", "% 16 == 1;"), "segmented scan"),
    ],
    ids=["no-op kernels", "a stuck bit", "a wrong transpose", "a stray write", "a wrong scan"],
)
def test_wrong_data_makes_the_device_invalid(probed_pocl, rule, reason):
    probed_pocl.layer(rule, answer("kernel", KERNEL_MAX_GROUP, 2, "N"))
    device = probed_pocl.again("first_kernel", "group_limit", "self_test", expect=1)
    assert device["status"] == "invalid"
    assert reason in device["reason"]


@pytest.mark.parametrize(
    "rule",
    [
        rewrite("a[i] * b[i];", "(float)(a[i] * 0x1p-200) * 0x1p200 * b[i];"),
        rewrite("= tile[x * pitch + y];", "= tile[x * pitch + y] + (sizeof(T) == 8);"),
    ],
    ids=["demoted to float", "wrong only in the transpose"],
)
def test_wrong_doubles_cost_only_doubles(small, rule):
    small.layer(rule)
    device = small.again("fp64")
    assert device["status"] == "valid"
    assert device["fp64"] == {"supported": False, "extension": None}


def test_doubles_that_are_advertised_but_absent_are_denied(quick_profiles):
    machine = quick_profiles(runtimes.RUSTICL)
    listed = machine.devices[0]["reported"]["extensions"]
    machine.layer(answer("device", EXTENSIONS, " ".join([*listed, "cl_khr_fp64"])))
    device = machine.again("fp64")
    assert (device["status"], device["fp64"]["extension"]) == ("valid", None)
    assert device["fp64"]["supported"] is not True


def test_a_device_with_only_amds_extension_gets_that_one(small):
    small.layer(
        answer("device", EXTENSIONS, "cl_amd_fp64"),
        rewrite("EXTENSION cl_khr_fp64 : enable", "EXTENSION cl_khr_fp64 : enable\n#error absent"),
        rewrite("EXTENSION cl_amd_fp64", "EXTENSION cl_khr_fp64"),
    )
    assert small.again("group_limit", "fp64")["fp64"] == {
        "supported": True,
        "extension": "cl_amd_fp64",
    }
    assert small.selftest(of=[])["fp64.extension"]["outcome"] == "passed"


def test_a_false_multiple_and_a_stopped_timer_never_become_values(small):
    small.layer(
        answer("kernel", PREFERRED_MULTIPLE, 64, "N"),
        answer("event", STARTED, 1, "Q"),
        answer("event", ENDED, 2, "Q"),
    )
    device = small.again("first_kernel", "awkward_size", "banks")
    assert (device["simd"]["group_size"], device["simd"]["preferred_multiple"]) == (1, 64)
    assert device["evidence"]["launch.awkward_slowdown"]["clock"] == "host"
    assert device["local_memory"]["banks"] is None


def test_experiments_that_silently_do_nothing_give_unknowns(small):
    kernels = ("lockstep", "watch_neighbour", "diverge", "read_at_stride", "record_group_size")
    small.layer(*(f"launch {name} nothing" for name in kernels))
    device = small.again("simd_width", "banks", "partial_launch")
    assert device["status"] == "valid"
    for key in ("simd.group_size", "local_memory.banks", "launch.partial"):
        assert device["evidence"][key]["source"] == "unknown"
