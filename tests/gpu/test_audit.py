"""An audit of this machine's first GPU."""

import subprocess
import sys

import pytest

from tests.support.audits import by_name
from tests.support.gpu import GPU
from tests.support.machine import Machine


@pytest.fixture(scope="module")
def audited(tmp_path_factory):
    machine = Machine(tmp_path_factory.mktemp("audit")).use_real_drivers()
    found = by_name(machine.run("audit", "--json", "--device", GPU).stdout)
    return machine, next(d for d in machine.devices if d["status"] != "skipped"), found


def test_the_gpu_stays_valid_and_is_right_where_the_cpu_runtimes_are_not(audited):
    _, gpu, found = audited
    assert gpu["status"] == "valid" and gpu["evidence"]["faults.integer"]["pairs"] > 2000
    if "NVIDIA" in gpu["name"]:
        skipped = [gpu["evidence"][f"faults.{area}"].get("skipped") for area in gpu["faults"]]
        for name in ("fft_step", "long_loop", "private_array_barrier"):
            assert name not in found and name not in str(skipped)


def test_nvidias_driver_has_its_known_faults(audited):
    _, gpu, found = audited
    if (gpu["platform"], gpu["driver_version"][:3]) != ("NVIDIA CUDA", "580"):
        pytest.skip("the driver is not NVIDIA's 580")
    assert found["mad_sat"]["types"][0].startswith("long")
    assert gpu["faults"]["indexing"] == ["large_global_offset", "large_global_size"]


def test_a_report_reproduces_a_fault_of_each_area(audited):
    machine, _, found = audited
    machine.run("bug-report", "--device", GPU, "-o", folder := machine.directory / "report")
    for area, name in {fault["area"]: name for name, fault in found.items()}.items():
        command = [sys.executable, folder / "reproduce.py", f"{area}-{name}"]
        done = subprocess.run(command, env=machine.environment, capture_output=True, text=True)
        assert done.returncode == 1 and "FAIL" in done.stdout, done
