"""What is probed again, and what is left alone."""

import os
import shutil

from clinfo_plus.host import libraries
from tests.support import runtimes


def test_with_nothing_changed_no_driver_is_loaded_and_the_file_is_untouched(pocl):
    layer = pocl.layer()
    pocl.probe()
    assert layer.kernels
    before = pocl.path.stat()
    layer.follow()
    pocl.environment["UNRELATED"] = "1"
    assert "Nothing has changed" in pocl.run("probe", "--quick").stdout
    assert not layer.active
    assert (pocl.path.stat().st_ino, pocl.path.stat().st_mtime_ns) == (
        before[1],
        before.st_mtime_ns,
    )


def test_a_new_driver_is_added_and_a_removed_one_goes_leaving_the_rest_untouched(pocl):
    first = pocl.probe()
    pocl.install(runtimes.RUSTICL)
    pocl.run("status", expect=4)
    pocl.probe()
    assert [device["id"] for device in pocl.devices] == ["pocl-cpu", "rusticl-cpu"]
    assert pocl.device("pocl-cpu") == first
    (pocl.vendors / "rusticl.icd").unlink()
    pocl.probe()
    assert pocl.devices == [first]


def test_a_replaced_library_or_a_new_setting_is_probed_again(machine):
    copy = shutil.copy(libraries.resolve(runtimes.RUSTICL.library), machine.directory)
    machine.register("copy", copy)
    machine.environment.update(runtimes.RUSTICL.environment)
    layer = machine.layer()
    assert machine.probe()["simd"]["group_size"] == 8

    os.utime(copy, (0, 0))
    assert copy in machine.run("status", expect=4).stdout
    machine.run("selftest", expect=4)
    layer.follow()
    machine.probe()
    assert "lockstep" in layer.kernels

    machine.environment["LP_NATIVE_VECTOR_WIDTH"] = "128"
    # A reader's own environment plays no part.
    machine.run("status")
    assert machine.probe()["simd"]["group_size"] == 4


def test_a_driver_registered_three_times_is_listed_once(pocl):
    pocl.register("again", libraries.resolve(runtimes.POCL.library))
    pocl.environment["OCL_ICD_FILENAMES"] = "libpocl.so.2"
    pocl.config.write_text("skip: cpu")
    pocl.probe()
    assert (len(pocl.profile["drivers"]), len(pocl.devices)) == (1, 1)


def test_twelve_devices_of_one_name_get_twelve_stable_ids(pocl):
    pocl.environment["POCL_DEVICES"] = " ".join(["pthread"] * 12)
    pocl.probe("--device", "pocl-cpu-12")
    ids = [device["id"] for device in pocl.devices]
    assert len({device["name"] for device in pocl.devices}) == 1
    assert len(set(ids)) == 12
    assert [device["status"] for device in pocl.devices] == ["skipped"] * 11 + ["valid"]

    pocl.path.unlink()
    pocl.config.write_text("skip: cpu")
    pocl.probe()
    assert [device["id"] for device in pocl.devices] == ids


def test_a_platform_with_no_device_is_normal(pocl):
    pocl.register("rusticl", runtimes.RUSTICL.library)
    pocl.probe()
    assert [driver["status"] for driver in pocl.profile["drivers"]] == ["ok", "no_devices"]


def test_an_override_is_published_only_if_it_passes(pocl):
    pocl.config.write_text(
        "overrides:\n  cpu: {launch.max_group_size: 128, simd.group_size: 64}\n",
    )
    device = pocl.probe(expect=1)
    assert (device["status"], device["launch"]["max_group_size"]) == ("valid", 128)
    assert device["evidence"]["launch.max_group_size"]["source"] == "override"
    assert device["simd"]["group_size"] == 1
    assert "override of simd.group_size" in pocl.run("status", expect=1).stdout.splitlines()[0]

    pocl.config.write_text("")
    assert pocl.probe()["launch"]["max_group_size"] > 128


def test_an_override_never_stands_against_what_was_seen(machine):
    machine.install(runtimes.RUSTICL)
    machine.config.write_text(
        "overrides:\n"
        "  cpu: {launch.max_group_size: 16, simd.group_size: 4, launch.best_shape: [64, 4]}\n"
        "  radeon: {launch.max_group_size: 128}\n"
    )
    assert "'radeon' match no device" in machine.run("probe", "--quick", expect=1).stderr
    rejected = machine.devices[0]["probe"]["rejected_overrides"]
    assert set(rejected) == {"simd.group_size", "launch.best_shape"}

    # A group of 8 cannot tell a width of 8 from a larger one, but it rules out 4.
    machine.config.write_text("overrides: {cpu: {launch.max_group_size: 8, simd.group_size: 4}}")
    assert machine.probe(expect=1)["simd"]["group_size"] is None


def test_a_value_edited_in_the_file_is_measured_again(quick_profiles):
    machine = quick_profiles(runtimes.POCL)
    machine.edit({"simd.group_size": 64})
    assert machine.probe()["simd"]["group_size"] == 1


def test_a_mistyped_device_writes_nothing(pocl):
    assert "pocl-cpu" in pocl.run("probe", "--device", "pocl-gpu", expect=5).stderr
    assert not pocl.path.exists()


def test_selftest_without_the_drivers_variables_condemns_nothing(quick_profiles, monkeypatch):
    machine = quick_profiles(runtimes.RUSTICL)
    monkeypatch.delitem(machine.environment, "RUSTICL_ENABLE")
    assert "variables" in machine.selftest()["device"]["detail"]
