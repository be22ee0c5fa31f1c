"""What is probed again, and what is left alone."""

import os

import pytest

from clinfo_plus.profile import catalog
from tests.support.fake_child import CPU, NVIDIA, POCL, gpu

QUICK = [name for name, probe in catalog.PROBES.items() if probe.depth == "quick"]
FULL = [name for name, probe in catalog.PROBES.items() if probe.depth == "full"]


def new_version(monkeypatch, name):
    probe = catalog.PROBES[name]
    monkeypatch.setitem(catalog.PROBES, name, probe._replace(version=probe.version + 1))


def test_a_plain_probe_completes_a_quick_one_and_then_has_nothing_to_do(host):
    assert (host.probe("--quick")["depth"], host.drivers.measured()) == ("quick", QUICK)
    assert (host.probe()["depth"], host.drivers.measured()) == ("full", FULL)
    before = host.path.stat()
    for options in ([], ["--quick"]):
        assert "Nothing has changed" in host.run("probe", *options).out
    assert (host.drivers.asked, host.path.stat().st_mtime_ns) == ([], before.st_mtime_ns)


def test_a_new_version_of_one_probe_runs_it_alone(probed, monkeypatch):
    before = probed.device
    new_version(monkeypatch, "banks")
    after = probed.probe("--quick")
    assert probed.drivers.measured() == ["banks"]
    assert {**after, "probe": None} == {**before, "probe": None}


def test_a_quick_run_drops_only_the_values_of_an_outdated_full_probe(probed, monkeypatch):
    new_version(monkeypatch, "caches")
    device = probed.probe("--quick")
    assert ("caches" in device["memory"], "copy_gbps" in device["memory"]) == (False, True)
    probed.probe()
    assert probed.drivers.measured() == ["caches"]


def test_a_forced_quick_probe_keeps_the_full_values(probed):
    before = probed.device["memory"]
    assert probed.probe("--quick", "--force")["memory"] == before
    assert probed.drivers.measured() == QUICK


@pytest.mark.parametrize("name", ["streams.copy", "memory.copy_gbps"])
def test_only_runs_the_named_probe_and_what_it_needs(host, name):
    device = host.probe("--only", name)
    essential = [*filter(catalog.needed_by([]).__contains__, catalog.PROBES)]
    assert host.drivers.measured() == [*essential, "streams.copy"]
    assert (device["status"], device["depth"], [*device["memory"]]) == (
        "valid",
        None,
        ["copy_gbps"],
    )
    host.probe("--only", name, "--force")
    assert host.drivers.measured() == ["streams.copy"]


def test_a_mistyped_probe_or_device_writes_nothing(host):
    assert "Did you mean banks" in host.run("probe", "--only", "bank", expect=2).err
    assert "Did you mean h200" in host.run("probe", "--device", "h20o", expect=5).err
    assert not host.path.exists()


def test_a_new_driver_is_added_and_a_removed_one_goes_leaving_the_rest_untouched(probed):
    first = probed.device
    probed.drivers.install(POCL, CPU)
    probed.run("status", expect=4)
    probed.probe("--quick")
    assert (probed.ids, probed.device) == (["h200", "pocl-cpu"], first)
    (probed.drivers.vendors / f"{POCL}.icd").unlink()
    probed.probe()
    assert probed.devices == [first]


def test_a_replaced_library_is_stale_and_then_probed_again(probed):
    library = probed.drivers.vendors.parent / NVIDIA
    os.utime(library, (0, 0))
    assert str(library) in probed.run("status", expect=4).out
    probed.run("selftest", expect=4)
    assert "needs a full probe again" in probed.run("probe", "--quick").err
    assert (probed.drivers.measured(), "memory" in probed.device) == (QUICK, False)


def test_only_a_variable_that_the_driver_reads_makes_it_probe_again(probed, monkeypatch):
    monkeypatch.setenv("POCL_WORK_GROUP_METHOD", "loops")
    assert "Nothing has changed" in probed.run("probe").out
    monkeypatch.setenv("CUDA_MPS_ACTIVE_THREAD_PERCENTAGE", "50")
    # A reader's own environment plays no part.
    probed.run("status")
    probed.probe("--quick")
    assert probed.drivers.measured() == QUICK


def test_a_device_that_was_left_out_is_marked_stale_if_its_driver_changed(host):
    library = host.drivers.install(NVIDIA, gpu(0), gpu(1))
    host.probe("--quick")
    os.utime(library, (0, 0))
    host.probe("--quick", "--device", "h200")
    assert [host.cli("get", "id", "--device", id).exit_code for id in host.ids] == [0, 4]


@pytest.mark.parametrize("copy", ["kept", "deleted"])
def test_a_value_edited_in_the_file_is_measured_again(probed, copy):
    probed.path.write_text(
        probed.path.read_text().replace("    group_size: 32\n", "    group_size: 64\n")
    )
    if copy == "deleted":
        probed.path.with_suffix(".json").unlink()
    assert probed.run("get", "simd.group_size").out == "64\n"
    assert probed.probe()["simd"]["group_size"] == 32
    assert probed.drivers.measured() == ["simd_width"]


def test_an_override_costs_only_the_values_that_it_touches(probed):
    before = probed.device
    probed.configure("overrides: {gpu: {memory.copy_gbps: 1000}}")
    device = probed.probe("--quick")
    evidence = device["evidence"]["memory.copy_gbps"]
    assert (device["memory"]["copy_gbps"], evidence["source"]) == (1000, "override")
    assert evidence["measured"] == before["memory"]["copy_gbps"]
    assert "Nothing has changed" in probed.run("probe").out
    probed.configure("")
    assert (probed.probe("--quick"), probed.drivers.measured()) == (before, [])


def test_a_lower_group_limit_repeats_only_the_probes_that_depend_on_it(probed):
    probed.configure("overrides: {gpu: {launch.max_group_size: 128}}")
    device = probed.probe()
    again = probed.drivers.measured()
    assert device["launch"]["max_group_size"] == 128
    assert {"group_limit", "transpose.float"} < {*again}
    assert not {"banks", "caches", "math.sin", "streams.copy"} & {*again}


def test_an_override_that_fails_is_not_published_and_not_tested_twice(probed):
    probed.configure("overrides: {gpu: {simd.group_size: 64}}")
    assert probed.probe(expect=1)["simd"]["group_size"] == 32
    assert "override of simd.group_size" in probed.run("status", expect=1).out.splitlines()[0]
    probed.drivers.asked.clear()
    assert "Nothing has changed" in probed.run("probe", expect=1).out
    assert probed.drivers.asked == []


@pytest.mark.parametrize(
    ("setting", "hint"),
    [
        ("skip: h20o", "Did you mean h200"),
        ("skip: h200, pocl", "write skip: [h200, pocl]"),
        ("default_device: gpuu", "Did you mean gpu"),
        ("overrides: {radeon: {simd.group_size: 64}}", "overrides: 'radeon'"),
    ],
)
def test_a_setting_that_matches_no_device_is_pointed_out(host, setting, hint):
    host.configure(setting)
    for said in (host.run("probe", "--quick").err, host.run("status").out):
        assert "matches no device" in said
        assert hint in said


def test_devices_that_have_finished_are_saved_when_the_run_is_interrupted(host):
    def interrupt(request):
        if request.entry.id == "h200-2":
            raise KeyboardInterrupt

    host.drivers.install(NVIDIA, gpu(0), gpu(1))
    host.drivers.script["banks"] = interrupt
    host.run("probe", expect=130)
    assert [host.cli("get", "id", "--device", id).exit_code for id in host.ids] == [0, 4]
    host.drivers.script.clear()
    host.drivers.asked.clear()
    host.probe()
    assert {id for _, _, id in host.drivers.asked} == {None, "h200-2"}


def test_one_run_adds_one_profile_to_the_history(probed):
    probed.drivers.install(NVIDIA, gpu(0), gpu(1), gpu(2))
    probed.probe("--quick")
    assert len([*probed.path.with_suffix(".history").iterdir()]) == 1
