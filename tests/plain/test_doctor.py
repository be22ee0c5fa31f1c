"""Each link in the chain from a card to a program, and each difference between the four views."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from clinfo_plus.diagnosis import software
from clinfo_plus.host import hardware, libraries
from clinfo_plus.profile.protocol import Fault, Result
from tests.support.fake_child import CPU, CRASH, NEO, NVIDIA, POCL, ROCM, RUSTICL, gpu, radeon
from tests.support.private import make_nodes

FIRST, SECOND = "0000:01:00.0", "0000:02:00.0"


def write(path, text=""):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(text)
    return Path(path)


def library(name):
    return write(f"{libraries.USUAL[0]}/{name}")


def package(name):
    write(f"{software.DPKG}/{name}:amd64.md5sums")


def problem(host):
    """The only serious diagnosis, with its fix."""
    found = json.loads(host.run("doctor", "--json", expect=1).out)["diagnoses"]
    [text] = [f"{each['problem']}\n{each['fix']}" for each in found if each["serious"]]
    return text


@pytest.fixture
def bare(user, unplug):
    """A machine with a working CPU and a loader, and no GPU yet."""
    (user.drivers.vendors / f"{NVIDIA}.icd").unlink()
    user.drivers.install_loader()
    for address in (FIRST, SECOND):
        unplug(address)
    shutil.rmtree(f"{hardware.SYS}/module")
    return user


@pytest.fixture
def nvidia(bare, plug):
    """With a card that is sound as far as its nodes."""
    plug(FIRST, driver="nvidia", version="580.1")
    make_nodes("nvidiactl", "nvidia0", "nvidia-uvm")
    return bare


def test_module_not_installed(bare, plug):
    plug(FIRST)
    package("nvidia-opencl-icd")
    said = problem(bare)
    assert f"{FIRST} has no kernel driver" in said
    assert "apt install nvidia-driver\n" in said


def test_module_not_built_for_this_kernel(bare, plug):
    plug(FIRST)
    library(NVIDIA)
    said = problem(bare)
    assert ("dkms" in said, "nvidia-driver" in said) == (True, False)


def test_module_not_loaded(bare, plug):
    plug(FIRST)
    write(f"{software.MODULES}/{os.uname().release}/modules.dep", "updates/nvidia-current.ko.xz:\n")
    said = problem(bare)
    assert ("modprobe nvidia" in said, "apt" in said) == (True, False)


def test_module_loaded_but_not_bound(bare, plug):
    plug(FIRST, "0x1002")
    Path(hardware.SYS, "module/amdgpu").mkdir(parents=True)
    assert "apt install firmware-amd-graphics" in problem(bare)
    package("firmware-amd-graphics")
    assert "apt" not in problem(bare)
    write(f"{hardware.PROC}/cmdline", "ro quiet nomodeset\n")
    assert "nomodeset" in problem(bare)


def test_module_is_nouveau(bare, plug):
    plug(FIRST, driver="nouveau")
    library(NVIDIA)
    assert "NVIDIA's driver needs its own kernel module" in problem(bare)


def test_module_is_older_than_the_library(nvidia):
    library(NVIDIA).unlink()
    Path(libraries.USUAL[0], NVIDIA).symlink_to(library("libnvidia-opencl.so.590.2"))
    assert "version 580.1 of the nvidia module, but NVIDIA's libraries are 590.2" in problem(nvidia)


def test_module_keeps_the_card_for_a_virtual_machine(bare, plug):
    plug(FIRST, driver="vfio-pci")
    assert "kept for a virtual machine" in bare.run("doctor").out


def test_node_missing(nvidia):
    nvidia.drivers.install(NVIDIA)
    os.unlink(f"{hardware.DEV}/nvidia-uvm")
    assert "/nvidia-uvm, which is missing.\nRun: nvidia-modprobe -u -c 0" in problem(nvidia)
    os.unlink(f"{hardware.DEV}/nvidiactl")
    assert "Run: nvidia-modprobe -c 255\n" in problem(nvidia)


@pytest.mark.parametrize(("mode", "who"), [(0, "This account"), (0o666, "This job or container")])
def test_node_closed(bare, plug, monkeypatch, mode, who):
    (plug(FIRST, "0x8086", "i915") / "drm/renderD129").mkdir(parents=True)
    bare.drivers.install(NEO)
    assert "renderD129, which is missing.\nIn a container, add: --device" in problem(bare)
    node, access = write(f"{hardware.DEV}/dri/renderD129"), os.access
    node.chmod(mode)
    monkeypatch.setattr(os, "access", lambda path, mode: path != str(node) and access(path, mode))
    assert f"{who} may not use {node}" in problem(bare)


def test_node_of_another_containers_card(nvidia, plug, monkeypatch):
    plug(SECOND, driver="nvidia", version="580.1")
    write(f"{hardware.PROC}/driver/nvidia/gpus/{FIRST}/information", "Device Minor: \t 0\n")
    nvidia.drivers.install(NVIDIA, gpu(0))
    monkeypatch.setenv("NVIDIA_VISIBLE_DEVICES", "0")
    assert (
        "not given to this job or container, which has NVIDIA_VISIBLE_DEVICES=0"
        in nvidia.run("doctor").out
    )


def test_node_of_an_npu_hides_no_gpu(bare, monkeypatch):
    node, access = write(f"{hardware.DEV}/accel/accel0"), os.access
    monkeypatch.setattr(os, "access", lambda path, mode: path != str(node) and access(path, mode))
    assert "accel" not in bare.run("doctor").out
    bare.probe("--quick")
    assert "narrowed_by" not in bare.profile["machine"]


def test_library_not_installed(nvidia):
    assert "no OpenCL library.\nRun: sudo apt install nvidia-opencl-icd" in problem(nvidia)


def test_library_cannot_be_loaded(nvidia):
    nvidia.drivers.install(NVIDIA)

    def links(request):
        return Result(libraries=["libcuda.so.1"] * (nvidia.drivers.answering._library == NVIDIA))

    def devices(request):
        failed = nvidia.drivers.answering._library == NVIDIA
        return Fault("unsupported", "it cannot be loaded") if failed else None

    nvidia.drivers.script.update(links=links, devices=devices)
    said = nvidia.run("doctor", expect=1).out
    assert ("It needs libcuda.so.1" in said, "apt" in said) == (True, False)


@pytest.mark.parametrize("bus", [True, False], ids=["on the bus", "only nodes"])
def test_icd_absent_in_a_container(nvidia, unplug, bus):
    if not bus:
        unplug(FIRST)
    path, nvidia.drivers.devices[NVIDIA] = library(NVIDIA), [gpu(0)]
    said = problem(nvidia)
    assert (f"{path} is installed, but no .icd file names it" in said, "apt" in said) == (
        True,
        False,
    )
    fix = said.partition("Run: ")[2].splitlines()[0]
    subprocess.run(fix.replace("sudo ", ""), shell=True, check=True)
    nvidia.run("doctor")


def test_icd_garbled(nvidia):
    library(NVIDIA)
    write(nvidia.drivers.vendors / "nvidia.icd", f"{NVIDIA}\r\n")
    assert "CRLF" in problem(nvidia)


def test_icd_names_a_library_that_has_moved(nvidia):
    library(NVIDIA)
    write(nvidia.drivers.vendors / "nvidia.icd", f"/old/{NVIDIA}\n")
    said = problem(nvidia)
    assert (f"echo {NVIDIA} | sudo tee" in said, "install the" in said) == (True, False)


def test_icd_hidden_by_a_variable(nvidia, monkeypatch):
    nvidia.drivers.install(NVIDIA, gpu(0))
    monkeypatch.setenv("OCL_ICD_VENDORS", str(nvidia.drivers.vendors.parent / "mine"))
    write(f"{os.environ['OCL_ICD_VENDORS']}/pocl.icd", str(nvidia.drivers.vendors.parent / POCL))
    assert "Run: unset OCL_ICD_VENDORS" in problem(nvidia)


@pytest.mark.parametrize("probed", [True, False])
def test_variable_gives_a_job_one_of_two_cards(user, monkeypatch, probed):
    if probed:
        user.probe("--quick")
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "1")
    said = user.run("doctor").out
    assert "CUDA_VISIBLE_DEVICES=1 hides 1 of the 2 devices" in said
    assert (f"H200 at {FIRST}" in said, "nvidia-opencl-icd" in said) == (True, False)
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    assert "unset CUDA_VISIBLE_DEVICES" in problem(user)


def test_variables_that_rocm_applies_twice(bare, plug, monkeypatch):
    bare.drivers.install(ROCM, radeon(0), radeon(1))
    for name in ("ROCR_VISIBLE_DEVICES", "GPU_DEVICE_ORDINAL", "CUDA_VISIBLE_DEVICES"):
        monkeypatch.setenv(name, "1")
    assert "Run: export GPU_DEVICE_ORDINAL=0" in problem(bare)


@pytest.fixture
def mesa(bare, plug):
    plug(FIRST, "0x1002", "amdgpu")
    bare.drivers.install(RUSTICL, radeon(0, "Radeon"))
    return bare


def test_variable_for_rusticl_is_nowhere(mesa):
    said = problem(mesa)
    assert ("export RUSTICL_ENABLE=radeonsi\n" in said, "apt" in said) == (True, False)


def test_variable_for_rusticl_is_only_in_the_configuration(mesa, monkeypatch):
    mesa.configure("environment: {RUSTICL_ENABLE: radeonsi}")
    mesa.probe("--quick")
    said = problem(mesa)
    assert "Programs in this shell do not see radeon" in said
    assert "Run: export RUSTICL_ENABLE=radeonsi" in said
    monkeypatch.setenv("RUSTICL_ENABLE", "radeonsi")
    assert "RUSTICL_ENABLE" not in mesa.run("doctor").out


def test_variable_for_rusticl_is_only_in_the_shell(mesa, monkeypatch):
    mesa.as_admin("probe", "--quick")
    monkeypatch.setenv("RUSTICL_ENABLE", "radeonsi")
    said = problem(mesa)
    assert "The profile lacks radeon: only this shell sets RUSTICL_ENABLE=radeonsi" in said
    mesa.configure(said.split("`")[1])
    mesa.as_admin("probe", "--quick")
    assert "RUSTICL_ENABLE" not in mesa.run("doctor").out


@pytest.mark.parametrize("needs_keys", [False, True])
def test_driver_turns_the_card_down_and_says_why(bare, plug, needs_keys):
    plug(FIRST, "0x8086", "xe")
    bare.drivers.install(NEO)
    bare.drivers.install(RUSTICL)
    words = "FATAL: Unknown device: deviceId: e20b \033[2J"

    def devices(request):
        child = bare.drivers.answering
        talks = not needs_keys or "PrintDebugMessages" in child._environment
        bare.drivers.prints[NEO] = words * talks

    bare.drivers.script["devices"] = devices
    said = problem(bare)
    assert (words in said, "apt" in said) == (True, False)
    assert "\033" not in bare.run("doctor", expect=1).out


def test_first_kernel_fails_again(nvidia):
    nvidia.drivers.install(NVIDIA, gpu(0))
    refusal = Fault("refused", "OUT_OF_RESOURCES", code=-5)
    nvidia.drivers.script["first_kernel"] = lambda r: refusal if r.entry.type == "gpu" else None
    nvidia.probe("--quick", expect=1)
    said = problem(nvidia)
    assert "h200 cannot run a kernel, as at the last probe" in said
    assert ("kernel's log" in said, "again" in said) == (True, False)


def test_first_kernel_works_with_an_empty_cache(nvidia):
    nvidia.drivers.install(NVIDIA, gpu(0))

    def build(request):
        fresh = "CUDA_CACHE_PATH" in nvidia.drivers.answering._environment
        return None if fresh or request.entry.type == "cpu" else Fault("error", "bad binary")

    nvidia.drivers.script["first_kernel"] = build
    assert "works with an empty cache, so delete ~/.nv/ComputeCache" in problem(nvidia)


def test_a_crash_that_has_repeated_is_not_only_tried_again(nvidia):
    nvidia.drivers.install(NVIDIA, gpu(0))
    nvidia.drivers.script["self_test"] = lambda r: CRASH if r.entry.type == "gpu" else None
    for _ in range(2):
        nvidia.probe("--quick", expect=1)
    assert "bug-report --device h200" in problem(nvidia)


def test_under_wsl_the_gpu_is_behind_dxg(bare, plug):
    plug("a1b2:00:00.0", "0x1414", "dxgkrnl")
    make_nodes("dxg")
    assert "WSL, where the GPU is behind /dev/dxg" in problem(bare)
    assert "/dev/dxg" in bare.run("env", expect=125).err
    bare.drivers.install(NEO, gpu(0)._replace(pci_address=None))
    bare.run("doctor")


def test_a_card_that_only_the_profile_has_or_lacks(user):
    make_nodes("nvidiactl", "nvidia-uvm")
    cards, user.drivers.devices[NVIDIA] = user.drivers.devices[NVIDIA], []
    user.probe("--quick")
    user.drivers.devices[NVIDIA] = cards
    assert "The profile lacks h200, h200-2" in problem(user)
    user.probe("--quick")
    user.drivers.devices[POCL] = []
    assert "The profile has pocl-cpu, but" in problem(user)


def test_a_program_that_would_get_the_cpu_first_is_offered_run(nvidia, monkeypatch):
    nvidia.drivers.install(NVIDIA, gpu(0))
    nvidia.drivers.script["together"] = Result(devices=[CPU, gpu(0)])
    assert "takes the first device gets EPYC" in nvidia.run("doctor").out


def test_a_driver_that_only_a_conda_loader_finds(bare, tmp_path, monkeypatch):
    path = bare.drivers.install("libother.so", CPU._replace(name="other"))
    (bare.drivers.vendors / "libother.so.icd").unlink()
    write(tmp_path / "conda/etc/OpenCL/vendors/other.icd", f"{path}\n")
    monkeypatch.setenv("CONDA_PREFIX", str(tmp_path / "conda"))
    assert "do not see other-cpu: only a loader beside" in bare.run("doctor").out


def test_a_shell_whose_vendors_folder_has_gone(user, monkeypatch):
    user.drivers.install_loader()
    given = {k: v for k, v in json.loads(user.run("env", "--json").out).items() if v}
    for icd in Path(given["OCL_ICD_VENDORS"]).iterdir():
        icd.unlink()
    for name, value in given.items():
        monkeypatch.setenv(name, value)
    assert (
        "`clinfo-plus env` has set this shell's variables, and programs see no device"
        in problem(user)
    )


def test_a_shell_whose_env_is_older_than_the_gpu(bare, plug, monkeypatch):
    given = {k: v for k, v in json.loads(bare.run("env", "--json").out).items() if v}
    plug(FIRST, driver="nvidia")
    bare.drivers.install(NVIDIA, gpu(0))
    for name, value in given.items():
        monkeypatch.setenv(name, value)
    assert "programs see EPYC" in problem(bare)


def test_a_card_that_has_left_the_bus(user, unplug):
    user.probe("--quick")
    unplug(SECOND)
    user.drivers.devices[NVIDIA] = [gpu(0)]
    assert "h200-2, but it is no longer on the PCI bus" in problem(user)


def test_fewer_cards_than_expected(user):
    user.probe("--quick")
    user.configure("expect: {gpu: 4}")
    assert "Only 2 of the 4" in problem(user)


def test_an_arm_gpu_whose_driver_lists_nothing(bare):
    make_nodes("mali0")
    bare.drivers.install("libmali.so")
    assert "libmali.so does not offer it" in problem(bare)
    assert "/dev/mali0" in bare.run("env", expect=125).err


@pytest.mark.parametrize(
    ("address", "vendor", "module"),
    [("0000:00:02.0", "0x8086", "i915"), ("0000:0c:00.0", "0x1002", "amdgpu")],
)
def test_an_unused_integrated_gpu_is_only_a_note(user, plug, address, vendor, module):
    write(plug(address, vendor, module) / "hwmon/hwmon3/in1_input")
    assert f"at {address} is run by {module}" in user.run("doctor").out
    assert user.run("env").err == ""


def test_cudas_loader_needs_a_slash_after_the_vendors_folder(bare, monkeypatch):
    def together(request):
        folder = bare.drivers.answering._environment["OCL_ICD_VENDORS"]
        return None if folder.endswith("/") else Result()

    bare.drivers.script["together"] = together
    monkeypatch.setenv("OCL_ICD_VENDORS", str(bare.drivers.vendors))
    monkeypatch.setenv(*problem(bare).partition("Run: export ")[2].splitlines()[0].split("="))
    bare.run("doctor")
