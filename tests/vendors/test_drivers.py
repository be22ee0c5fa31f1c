"""Discovery and identity, on the real drivers of AMD's and Intel's GPUs. No kernel really runs."""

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
