"""Hardware that comes, goes and moves, played by a private /sys and /dev."""

import os
import subprocess
from pathlib import Path

import pytest

from clinfo_plus.device import queries
from clinfo_plus.diagnosis import gpus
from clinfo_plus.host import discovery, fingerprint, hardware, paths
from clinfo_plus.inventory.naming import name_all
from clinfo_plus.profile.model import Entry, Machine, Survey
from tests.support.runtimes import ROOT


def test_a_new_gpu_or_kernel_driver_makes_the_profile_stale(cli, adopt, plug):
    plug("0000:19:00.0", driver="nvidia", version="580")
    adopt(paths.SYSTEM_PROFILE)
    assert cli("get", "id").exit_code == 0
    plug("0000:19:00.0", driver="nvidia", version="590")
    assert "nvidia 590" in cli("get", "id").err
    adopt(paths.SYSTEM_PROFILE)
    plug("0000:3b:00.0")
    assert cli("get", "id").exit_code == 4


def test_a_new_device_node_changes_what_drivers_may_list():
    before = fingerprint.view("", {}, Machine())
    os.mkdir(hardware.DEV)
    Path(hardware.DEV, "kfd").touch()
    assert fingerprint.view("", {}, Machine()) != before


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


@pytest.mark.parametrize("place", ["/usr/share", "/run/opengl-driver/etc"])
def test_drivers_are_found_where_opensuse_and_nixos_keep_them(place, tmp_path, monkeypatch):
    (tmp_path / "a.icd").write_text("/no/liba.so")
    real = discovery._icd_files
    wanted = f"{place}/OpenCL/vendors"
    monkeypatch.setattr(discovery, "_icd_files", lambda at: real(tmp_path) if at == wanted else [])
    assert [driver.library for driver in discovery.discover({})] == ["/no/liba.so"]


def test_an_address_without_a_domain_is_completed_only_if_one_domain_has_it(monkeypatch, plug):
    monkeypatch.setattr(queries, "PCI_DEVICES", f"{hardware.SYS}/bus/pci/devices")
    plug("0001:02:00.0")
    assert queries.in_any_domain(2, 0, 0) == "0001:02:00.0"
    plug("0000:02:00.0")
    assert queries.in_any_domain(2, 0, 0) is None


@pytest.mark.parametrize(("listed", "missing"), [(0, 2), (1, 1), (2, 0)])
def test_doctor_counts_twins_that_have_no_address(listed, missing, plug):
    for domain in "01":
        plug(f"000{domain}:02:00.0", vendor="0x1002", driver="amdgpu")
    devices = [Entry("", "gfx90a", "gpu", reported={"vendor_id": 0x1002})] * listed
    assert len([*gpus.unclaimed(devices)]) == missing


def test_doctor_has_no_complaint_about_an_npu(cli, plug):
    plug("0000:00:0b.0", vendor="0x8086", driver="intel_vpu", kind="0x120000")
    exit_code, out, _ = cli("doctor")
    assert (exit_code, "No OpenCL driver" in out, "0000:00:0b.0" in out) == (1, True, False)


@pytest.mark.parametrize(
    ("kernel", "name"),
    [("panfrost", "panfrost"), ("panthor", "panfrost"), ("msm_dpu", "freedreno")],
)
def test_doctor_names_the_rusticl_driver_for_a_mali_or_an_adreno(cli, kernel, name):
    device, node = (Path(hardware.SYS, p) for p in ("platform/ff9a.gpu", "class/drm/renderD128"))
    for directory in (device, node):
        directory.mkdir(parents=True)
    (device / "driver").symlink_to(f"../drivers/{kernel}")
    (node / "device").symlink_to(device)
    assert f"export RUSTICL_ENABLE={name}\n" in cli("doctor").out


def test_the_service_makes_every_node_of_a_headless_nvidia_machine(tmp_path):
    """The stand-in does what NVIDIA's source does: the cards show once the module is loaded."""
    (tmp_path / "nvidia-modprobe").write_text(
        """#!/bin/sh
        [ "$1" = -u ] && exec touch dev/nvidia-uvm
        for minor in 0 3; do
            mkdir -p gpus/$minor; printf 'Device Minor: \\t %s\\n' $minor >gpus/$minor/information
        done
        [ "$2" = 255 ] && touch dev/nvidiactl || touch dev/nvidia$2"""
    )
    (tmp_path / "nvidia-modprobe").chmod(0o755)
    os.mkdir(hardware.DEV)
    environment = {"PATH": f"{tmp_path}:/usr/bin:/bin"}
    subprocess.run([ROOT / "data/nvidia-nodes", "gpus"], cwd=tmp_path, env=environment, check=True)
    assert sorted(os.listdir(hardware.DEV)) == ["nvidia-uvm", "nvidia0", "nvidia3", "nvidiactl"]
