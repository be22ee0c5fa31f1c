"""Hardware that comes, goes and moves, played by a private /sys and /dev."""

import os
from pathlib import Path

import pytest

from clinfo_plus.host import discovery, fingerprint, hardware, paths
from clinfo_plus.profile import query
from clinfo_plus.profile.model import Entry, Machine, Survey
from clinfo_plus.service.naming import name_all


def plug(address, vendor="0x10de", driver=None, version="1"):
    root = Path(hardware.SYS)
    device = root / "bus/pci/devices" / address
    device.mkdir(parents=True, exist_ok=True)
    for name, text in {"class": "0x030200", "vendor": vendor, "device": "0x2335"}.items():
        (device / name).write_text(text + "\n")
    if driver:
        (device / "driver").unlink(missing_ok=True)
        (device / "driver").symlink_to(f"../../drivers/{driver}")
        (root / "module" / driver).mkdir(parents=True, exist_ok=True)
        (root / "module" / driver / "version").write_text(version)


def test_a_new_gpu_or_kernel_driver_makes_the_profile_stale(cli, adopt):
    plug("0000:19:00.0", driver="nvidia", version="580")
    adopt(paths.SYSTEM_PROFILE)
    assert cli("get", "id").exit_code == 0
    plug("0000:19:00.0", driver="nvidia", version="590")
    assert "nvidia 590" in cli("get", "id").err
    adopt(paths.SYSTEM_PROFILE)
    plug("0000:3b:00.0")
    assert cli("get", "id").exit_code == 4


def test_a_new_device_node_changes_what_drivers_may_list():
    before = fingerprint.view(Machine())
    os.mkdir(hardware.DEV)
    Path(hardware.DEV, "kfd").touch()
    assert fingerprint.view(Machine()) != before


def test_doctor_names_gpus_that_nothing_claims(cli):
    plug("0000:19:00.0")
    plug("0000:03:00.0", vendor="0x1002", driver="amdgpu")
    exit_code, out, _ = cli("doctor")
    assert exit_code == 1
    assert "0000:19:00.0 has no kernel driver" in out
    assert "amdgpu, but no OpenCL driver offers it.\n  Run: sudo apt install mesa-opencl-icd" in out


def test_doctor_names_a_node_that_the_account_may_not_use(cli, monkeypatch):
    node = Path(hardware.DEV, "dri/renderD128")
    node.parent.mkdir(parents=True)
    node.touch(0)
    # Root may use anything.
    monkeypatch.setattr(os, "access", lambda path, mode: bool(os.stat(path).st_mode & 0o600))
    assert f"may not use {node}" in cli("doctor").out


def test_drivers_are_found_in_a_conda_prefix_and_by_variable(tmp_path):
    for path in ("conda/etc/OpenCL/vendors", "conda/lib", "empty"):
        (tmp_path / path).mkdir(parents=True)
    (tmp_path / "conda/etc/OpenCL/vendors/a.icd").write_text("liba.so")
    (tmp_path / "conda/lib/liba.so").touch()
    (tmp_path / "libb.so").touch()
    environment = {
        "OPENCL_VENDOR_PATH": f"{tmp_path}/empty",
        "CONDA_PREFIX": f"{tmp_path}/conda",
        "OCL_ICD_FILENAMES": f"{tmp_path}/libb.so:{tmp_path}/conda/lib/liba.so",
    }
    found = [driver.path for driver in discovery.discover(environment)]
    assert found == [f"{tmp_path}/conda/lib/liba.so", f"{tmp_path}/libb.so"]


def gpu(bus, name="NVIDIA H200", **more):
    return Entry("", name, "gpu", pci_address=f"0000:{bus}:00.0", driver="libnvidia.so", **more)


def ids(devices, before=()):
    old = Survey(devices=tuple(name_all(before, Survey(), Machine())))
    return [entry.id for entry in name_all(devices, old, Machine())]


def test_twins_keep_their_ids_when_one_goes_or_the_driver_reorders_them():
    three = [gpu(10), gpu(20), gpu(30)]
    assert ids(three[::-1]) == ["nvidia-h200-3", "nvidia-h200-2", "nvidia-h200"]
    assert ids(three[1:], three) == ["nvidia-h200-2", "nvidia-h200-3"]


def test_an_id_survives_a_driver_that_renames_its_device():
    assert ids([gpu(10, "H200 NVL")], [gpu(10)]) == ["nvidia-h200"]
    assert ids([gpu(10, "Radeon RX 5500 XT (NAVI14, LLVM 11.1.0)")]) == ["radeon-rx-5500-xt"]


@pytest.mark.parametrize("name", ["GPU", "7", "显卡"])
def test_an_id_is_never_an_index_or_a_type(name):
    assert ids([gpu(10, name)])[0].startswith("device")


def test_the_default_is_a_discrete_gpu_whatever_its_status():
    devices = [
        Entry("a", "", "cpu", status="valid"),
        Entry("b", "", "gpu", status="valid", reported={"unified_memory": True}),
        Entry("c", "", "gpu", status="invalid", reported={"unified_memory": False}),
    ]
    assert [query.default_id(devices[:count], None) for count in (1, 2, 3)] == ["a", "b", "c"]
    assert query.default_id(devices, "cpu") == "a"
