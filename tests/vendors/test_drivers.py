"""Discovery and identity, on the real drivers of AMD's and Intel's GPUs. No kernel really runs."""

import json

import pytest

from tests.vendors import systems


@pytest.mark.parametrize(
    ("system", "id", "vendor", "units"),
    [
        (systems.radeonsi("navi31"), "amd-radeon-rx-7900-xtx", 0x1002, 96),
        (systems.radeonsi("polaris10"), "amd-radeon-rx-580-series", 0x1002, 36),
        (systems.neo("tgllp"), "intel-graphics-0xff20", 0x8086, 96),
        (systems.neo("skl"), "intel-graphics-0x1902", 0x8086, 24),
    ],
    ids=["navi31", "polaris10", "tgllp", "skl"],
)
def test_the_gpu_is_found_and_kernels_that_do_nothing_give_no_value(
    machine, system, id, vendor, units
):
    machine.command = [*system, "python3", "-m", "clinfo_plus"]
    device = machine.probe(expect=1)
    assert (device["id"], device["type"], machine.profile["default_device"]) == (id, "gpu", id)
    assert (device["reported"]["vendor_id"], device["reported"]["compute_units"]) == (vendor, units)
    assert device["uuid"]
    assert (device["status"], device["simd"].get("group_size")) == ("invalid", None)
    assert "a trivial kernel" in device["reason"]
    assert "Nothing has changed" in machine.run("probe", "--quick", expect=1).stdout


COUNT = (
    "import os, pyopencl;"
    "print([d.name.split()[0] for p in pyopencl.get_platforms() for d in p.get_devices()],"
    "os.environ['{}'])"
)


def test_intels_driver_obeys_the_mask_that_hides_an_invalid_card(machine):
    three = [*systems.neo("skl"), "--setenv", "CreateMultipleRootDevices", "3"]
    machine.command = [*three, "python3", "-m", "clinfo_plus"]
    machine.probe(expect=1)
    profile = machine.profile
    for device in profile["devices"][::2]:
        device.update(status="valid", reason=None)
    machine.path.write_text(json.dumps(profile))
    said = machine.run("run", "python3", "-c", COUNT.format("ZE_AFFINITY_MASK"))
    assert said.stdout == "['Intel(R)', 'Intel(R)'] 0,2\n"


@pytest.mark.parametrize(
    ("device", "seen"), [("gpu", "['AMD'] radeonsi:0\n"), ("cpu", "['llvmpipe'] llvmpipe\n")]
)
def test_rusticl_obeys_the_mask_that_picks_one_device(machine, device, seen):
    both = [*systems.radeonsi("navi31"), "--setenv", "RUSTICL_ENABLE", "radeonsi:0,lp"]
    machine.command = [*both, "python3", "-m", "clinfo_plus"]
    said = machine.run("run", "--device", device, "python3", "-c", COUNT.format("RUSTICL_ENABLE"))
    assert said.stdout == seen
