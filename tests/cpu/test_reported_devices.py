"""PoCL, dressed by the layer as devices that real people own."""

import pytest
import yaml

from tests.support import fixtures, runtimes
from tests.support.fixtures import answer

SOURCE = runtimes.SHARED / "reported-devices.yaml"
DEVICES = yaml.safe_load(SOURCE.read_text()) if SOURCE.exists() else []
ABSENT = pytest.param(None, marks=pytest.mark.skip(reason=f"{SOURCE.name} is not beside the clone"))

QUERIES = {
    "platform_name": ("platform", 0x0902, ""),
    "device_name": ("device", fixtures.NAME, ""),
    "device_vendor": ("device", fixtures.VENDOR, ""),
    "driver_version": ("device", fixtures.DRIVER_VERSION, ""),
    "device_version": ("device", 0x102F, ""),
    "opencl_c_version": ("device", 0x103D, ""),
    "compute_units": ("device", fixtures.COMPUTE_UNITS, "I"),
    "max_work_group_size": ("device", fixtures.MAX_GROUP, "N"),
    "max_work_item_sizes": ("device", fixtures.MAX_SIZES, "N"),
    "local_mem_size": ("device", fixtures.LOCAL_BYTES, "Q"),
    "preferred_work_group_size_multiple": ("kernel", fixtures.PREFERRED_MULTIPLE, "N"),
    "warp_size_nv": ("device", 0x4003, "I"),
    "simd_width_amd": ("device", 0x4041, "I"),
    "wavefront_width_amd": ("device", 0x4043, "I"),
    "local_mem_banks_amd": ("device", 0x4048, "I"),
    "sub_group_sizes_intel": ("device", 0x4108, "N"),
    "non_uniform_work_groups": ("device", 0x1065, "I"),
    "kernel_exec_timeout_nv": ("device", 0x4005, "I"),
}


def costume(dump):
    for key, (place, query, layout) in QUERIES.items():
        if dump[key] is not None:
            yield answer(place, query, dump[key], layout)
    yield answer("device", fixtures.DEVICE_TYPE, {"GPU": 4, "Accelerator": 8}[dump["type"]], "Q")
    yield answer("device", fixtures.VENDOR_ID, int(dump["device_vendor_id"] or "0", 16))
    yield answer("device", fixtures.EXTENSIONS, " ".join(dump["extensions"] or []))


@pytest.mark.parametrize("dump", DEVICES or [ABSENT], ids=lambda dump: dump and dump["key"])
def test_claims_are_recorded_and_never_become_values(pocl, dump):
    layer = pocl.layer(*costume(dump))
    names = "fp64 partial_launch simd_choices banks fp16"
    device = pocl.probe(*(f"--only={name}" for name in names.split()))

    assert device["status"] == "valid"
    assert (device["name"], device["type"]) == (dump["device_name"].strip(), dump["type"].lower())
    assert device["id"].replace("-", "").isalnum()
    assert "llvm" not in device["id"]
    # PoCL has no lockstep. Where the costume claims a width, the two cannot both be believed.
    claim = dump["warp_size_nv"] or dump["wavefront_width_amd"]
    denied = claim or dump["sub_group_sizes_intel"]
    assert device["simd"]["group_size"] == (None if denied else 1)
    assert device["local_memory"]["banks"] is None
    assert device["launch"]["partial"] is False
    assert device["fp64"]["supported"] == ("cl_khr_fp64" in (dump["extensions"] or []))

    evidence = device["evidence"]
    if dump["local_mem_banks_amd"]:
        assert evidence["local_memory.banks"]["source"] == "unknown"
    if claim:
        assert evidence["simd.group_size"]["reported"] == claim
    assert evidence["local_memory.banks"].get("reported") == dump["local_mem_banks_amd"]
    assert max(int(size) for _, size, *_ in layer.noted("launch")) == dump["max_work_group_size"]


def test_a_name_that_is_not_utf8_and_holds_escapes_stays_text(pocl):
    pocl.layer(answer("device", fixtures.NAME, b"[red]Caf\xe9 \x1b[2J: #1\n\0"))
    pocl.config.write_text("skip: cpu")
    assert pocl.probe()["name"] == "[red]Caf\ufffd \x1b[2J: #1"
    assert "[red]Caf\ufffd \\x1b[2J: #1" in pocl.run("show").stdout


def test_a_device_without_a_compiler_is_skipped(pocl):
    layer = pocl.layer(answer("device", fixtures.COMPILER, 0))
    device = pocl.probe()
    assert (device["status"], device["reason"]) == ("skipped", "its driver has no compiler")
    assert not layer.kernels


def test_a_pci_address_is_text_to_any_parser(pocl):
    pocl.config.write_text("skip: cpu")
    pocl.layer(
        answer("device", fixtures.EXTENSIONS, "cl_khr_pci_bus_info"),
        answer("device", fixtures.PCI_BUS_INFO, [0, 0x19, 0, 0]),
    )
    assert pocl.probe()["pci_address"] == "0000:19:00.0"
