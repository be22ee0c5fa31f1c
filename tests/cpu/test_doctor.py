"""Why a device is missing, with real drivers. Hardware is played in plain/test_doctor.py."""

import json
import subprocess
from pathlib import Path

import pytest

from tests.support import runtimes
from tests.support.fixtures import EXTENSIONS, NAME, answer, fake_driver, rewrite


def test_a_driver_that_is_installed_but_not_registered_is_not_prescribed(machine):
    assert "no OpenCL driver is registered" in machine.run("probe", expect=1).stderr
    said = machine.doctor(expect=1)
    assert ("Run: unset OCL_ICD_VENDORS" in said, "apt" in said) == (True, False)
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
    assert ('export PATH="$PATH:/usr/bin"' in said, "apt" in said) == (True, False)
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


def test_what_a_driver_prints_through_cs_buffer_is_passed_on(pocl):
    pocl.register("refuse", fake_driver("refuse"))
    pocl.environment["PYTHONWARNINGS"] = "python-complains-of-this"
    assert "offers no device. It printed: FATAL: Unknown device\n" in pocl.doctor(expect=0)


@pytest.mark.parametrize("name", ["program.bc", "*.so"])
def test_empty_files_in_pocls_cache_are_named_and_condemn_nothing(pocl, name):
    pocl.empty_caches()
    cache = Path(pocl.environment["XDG_CACHE_HOME"], "pocl")
    (cache / "other").mkdir(parents=True)
    (stranger := cache / "other/libempty.so").touch()
    pocl.doctor(expect=0)
    for path in cache.rglob(name):
        path.write_bytes(b"")
    for _ in range(2):
        assert str(cache) in pocl.run("probe", "--only", "first_kernel", expect=1).stderr
    said = pocl.doctor(expect=1)
    assert (f"cache, {cache}, has empty files" in said, "nstall" in said) == (True, False)
    subprocess.run(said.partition("Run: ")[2].splitlines()[0], shell=True, check=True)
    assert pocl.probe("--only", "first_kernel")["status"] == "valid"
    assert stranger.exists()


def test_amds_board_name_is_read(pocl):
    extension = answer("device", EXTENSIONS, "cl_amd_device_attribute_query")
    pocl.layer(extension, answer("device", NAME, "gfx1030"), answer("device", 0x4038, "RX 6800"))
    assert "RX 6800 [gfx1030]" in pocl.run("list").stdout
