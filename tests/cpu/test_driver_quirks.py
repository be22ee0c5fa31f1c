"""Sound devices under drivers that bend the rules, as public reports describe them."""

import shutil

import pytest

from clinfo_plus.host import libraries
from tests.support import fixtures, runtimes
from tests.support.fixtures import AS_GPU, OUT_OF_RESOURCES, answer, at_address
from tests.support.machine import values

PLATFORM_VERSION, PLATFORM_NAME, DEVICE_VERSION = 0x0901, 0x0902, 0x102F


def test_a_group_that_is_allowed_but_refused_lowers_the_limit(probed_pocl):
    pocl = probed_pocl
    pocl.layer(
        answer("kernel", fixtures.KERNEL_MAX_GROUP, 256, "N"), f"above 128 {OUT_OF_RESOURCES}"
    )
    device = pocl.again("group_limit")
    evidence = device["evidence"]["launch.max_group_size"]
    assert (device["status"], device["launch"]["max_group_size"]) == ("valid", 128)
    assert (evidence["reported"], "refuses" in evidence["reason"]) == (256, True)
    assert device["simd"]["group_size"] == 1
    pocl.edit({"launch.max_group_size": 256})
    assert pocl.selftest(expect=1, of=[])["launch.max_group_size"]["outcome"] == "failed"


def test_a_driver_that_refuses_every_launch_is_busy_and_sets_no_limit(pocl):
    layer = pocl.layer(f"launch reduce {OUT_OF_RESOURCES}")
    assert pocl.probe(expect=1)["status"] == "unusable"
    layer.follow()
    assert pocl.probe("--only", "group_limit")["launch"]["max_group_size"] == 4096


def test_a_device_that_answers_no_query_leaves_its_twin_valid(pocl):
    pocl.environment["POCL_DEVICES"] = "pthread pthread"
    pocl.layer(f"device0 * {fixtures.INVALID_DEVICE}")
    pocl.probe("--only", "simd_width", expect=1)
    assert [device["status"] for device in pocl.devices] == ["unusable", "valid"]
    assert "answers no query" in pocl.devices[0]["reason"]
    assert pocl.run("get", "simd.group_size").stdout == "1\n"


def test_queries_that_only_inform_cost_only_their_own_values(pocl):
    informing = [*range(0x1001, 0x1004), *range(0x1006, 0x102B), 0x102C, 0x102D, 0x1035, 0x103D]
    pocl.layer(
        *(answer("device", query, None) for query in informing),
        answer("kernel", fixtures.PREFERRED_MULTIPLE, None),
    )
    device = pocl.probe()
    assert values(device, runtimes.POCL.truth) == runtimes.POCL.truth
    assert (device["simd"]["preferred_multiple"], device["local_memory"]["bytes"]) == (None, None)
    assert "compute_units" not in device["reported"]


@pytest.mark.debian
def test_nothing_that_pyopencl_parses_or_formats_condemns_a_device(pocl):
    pocl.layer(
        answer("platform", PLATFORM_VERSION, "boardkit-4.2-beta"),
        answer("device", DEVICE_VERSION, "1.2 beta"),
        answer("platform", PLATFORM_NAME, b"Caf\xe9\0"),
        answer("device", fixtures.NAME, b"\xff\0"),
        fixtures.rewrite("uint spin(", "#warning a build log\nuint spin("),
    )
    device = pocl.probe()
    assert values(device, runtimes.POCL.truth) == runtimes.POCL.truth
    assert device["launch"]["awkward_slowdown"]


def test_a_timer_that_starts_just_before_the_end_is_not_trusted(probed_pocl):
    probed_pocl.layer(f"stamp {fixtures.STARTED} 30000")
    probed_pocl.edit({"launch.awkward_slowdown": 0})
    assert probed_pocl.probe()["evidence"]["launch.awkward_slowdown"]["clock"] == "host"


def test_rocms_loader_can_join_the_vendors_directory_and_a_name(pocl):
    pocl.config.write_text("skip: cpu")
    layer = pocl.layer()
    pocl.probe()
    assert {directory[-1] for _, directory in layer.noted("active")} == {"/"}


def test_two_copies_of_a_driver_make_one_card(machine):
    library = libraries.resolve(runtimes.RUSTICL.library)
    machine.install(runtimes.RUSTICL)
    machine.register("copy", shutil.copy(library, machine.directory))
    machine.layer(AS_GPU, *at_address(0x19))
    machine.config.write_text("expect: {gpu: 2}")
    assert "1 of the 2 expected" in machine.run("probe", "--only", "self_test", expect=1).stderr
    assert [device["status"] for device in machine.devices] == ["valid", "valid"]


def test_amd_twins_in_two_pci_domains_never_share_an_address(pocl):
    pocl.environment["POCL_DEVICES"] = "pthread pthread"
    pocl.config.write_text("skip: cpu")
    pocl.layer(
        answer("device", fixtures.EXTENSIONS, "cl_amd_device_attribute_query"),
        answer("device", 0x4037, b"\1" + bytes(20) + b"\xfd\x1e\7"),
    )
    pocl.probe()
    assert [device["pci_address"] for device in pocl.devices] == [None, None]


def test_banks_that_were_timed_on_a_busy_device_are_marked(probed_pocl):
    probed_pocl.edit({"local_memory.banks": 1})
    with fixtures.busy_cores():
        evidence = probed_pocl.seem_idle(False).probe()["evidence"]["local_memory.banks"]
    assert (evidence["source"], evidence["busy"]) == ("unknown", True)
