"""Why a device is missing, with real drivers. Hardware is played in plain/test_hardware.py."""

import json
import subprocess

from tests.support import runtimes
from tests.support.fixtures import fake_driver, rewrite


def test_with_no_driver_probe_and_doctor_say_what_to_install(machine):
    assert "pocl-opencl-icd" in machine.run("probe", expect=1).stderr
    assert "pocl-opencl-icd" in machine.run("doctor", expect=1).stdout
    assert machine.devices == []


def test_a_sound_driver_has_no_diagnosis(pocl):
    report = json.loads(pocl.doctor("--json", expect=0))
    assert len(report["drivers"][runtimes.POCL.library]) == 1
    assert report["diagnoses"] == []


def test_the_fix_for_crlf_works(machine):
    (machine.vendors / "it's.icd").write_text(f"{runtimes.POCL.library}\r\n")
    said = machine.run("doctor", expect=1).stdout
    assert "CRLF" in said
    fix = next(line for line in said.splitlines() if "Run: " in line).partition("Run: ")[2]
    subprocess.run(fix.replace("sudo ", ""), shell=True, check=True)
    assert "CRLF" not in machine.doctor(expect=0)
    assert (machine.vendors / "it's.icd").read_bytes() == f"{runtimes.POCL.library}\n".encode()


def test_each_broken_registration_is_explained(machine):
    machine.register("gone", "libamdocl64.so")
    machine.register("crash", fake_driver("crash"))
    machine.register("rusticl", runtimes.RUSTICL.library)
    (machine.vendors / "junk.icd").write_bytes(b"\xff\xfe\x00")
    said = machine.run("doctor", expect=1).stdout
    for part in ("libamdocl64.so, which is not installed", "SIGSEGV", "junk", "RUSTICL_ENABLE="):
        assert part in said


def test_pocl_without_a_linker_or_a_cache_is_explained(pocl):
    pocl.environment.update(PATH="/nowhere", POCL_CACHE_DIR="/proc/version/cache")
    said = pocl.run("doctor", expect=1).stdout
    assert "binutils" in said
    assert "POCL_CACHE_DIR" in said


def test_pocl_without_a_linker_gives_no_value_until_it_is_fixed(pocl):
    caches = pocl.environment["XDG_CACHE_HOME"]
    pocl.empty_caches()
    pocl.environment["PATH"] = "/nowhere"
    assert pocl.probe(expect=1)["status"] != "valid"
    pocl.environment.update(PATH="/usr/bin", XDG_CACHE_HOME=caches)
    assert pocl.probe("--only", "first_kernel")["status"] == "valid"


def test_a_compiler_that_builds_nothing_is_explained(pocl):
    pocl.layer(rewrite("uint spin(", '#include "gfx1030-amdgcn.h"\nuint spin('))
    said = pocl.run("doctor", expect=1).stdout
    assert "pocl-cpu cannot run a kernel" in said
    assert "gfx1030-amdgcn.h" in said


def test_a_device_that_the_profile_condemns_or_skips_is_explained(probed_pocl):
    pocl = probed_pocl
    pocl.layer(rewrite("= ~in[", "= 1 | ~in["))
    pocl.again("self_test", expect=1)
    assert "pocl-cpu is invalid: memory patterns" in pocl.run("doctor", expect=1).stdout
    pocl.config.write_text("skip: cpu")
    pocl.probe()
    layer = pocl.layer()
    assert "the configuration skips 'cpu'" in pocl.doctor(expect=0)
    assert not layer.kernels
