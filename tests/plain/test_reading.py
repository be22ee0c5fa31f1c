"""get, show and status: which profile, which device, and which exit code."""

import json
import os
import subprocess
import sys

import pytest

from clinfo_plus.host import fingerprint, paths
from clinfo_plus.profile.model import Entry, Finding, Survey
from tests.support.runtimes import ROOT


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["simd.group_size"], "32"),
        (["fp64.supported"], "true"),
        (["launch.partial"], "false"),
        (["reported.compute_units"], "132"),
        (["id", "--device", "0"], "pocl-cpu"),
        (["id", "--device", "GPU"], "nvidia-h200"),
        (["id", "--device", "h200"], "nvidia-h200"),
        (["launch.partial_options", "--default", ""], ""),
        (["simd.group_size", "--device", "radeon", "--default", "64"], "64"),
    ],
)
def test_get_prints_one_line(recorded, cli, arguments, said):
    assert cli("get", *arguments) == (0, f"{said}\n", "")


@pytest.mark.parametrize(
    ("arguments", "hint"),
    [
        (["simd.groupsize"], "Did you mean simd.group_size"),
        (["simd"], "Did you mean simd.group_size or"),
        (["launch.partial_options"], "no options make"),
        (["id", "--device", "nvidai-h200"], "Did you mean nvidia-h200"),
        (["id", "--device", "2"], "no device"),
        (["id", "--device=-2"], "no device"),
        (["id", "--device", "accelerator"], "no device"),
    ],
)
def test_get_says_why_there_is_no_value(recorded, cli, arguments, hint):
    exit_code, out, err = cli("get", *arguments)
    assert (exit_code, out) == (5, "")
    assert hint in err


def test_with_no_profile_get_says_what_to_run(cli):
    exit_code, out, err = cli("get", "simd.group_size")
    assert (exit_code, out) == (3, "")
    assert "clinfo-plus probe" in err
    assert cli("get", "simd.group_size", "--default", 1)[:2] == (0, "1\n")


def test_a_broken_gpu_never_yields_the_cpus_width(edit_gpu, cli):
    edit_gpu(lambda gpu: gpu.update(status="invalid", reason="wrong sums"))
    exit_code, out, err = cli("get", "simd.group_size", "--default", 64)
    assert (exit_code, out) == (1, "")
    assert "wrong sums" in err


def test_options_work_before_and_after_the_command(recorded, cli, monkeypatch):
    monkeypatch.delenv("CLINFO_PLUS_PROFILE")
    assert cli("--profile", recorded, "get", "id") == cli("get", "id", "--profile", recorded)
    assert cli("--profile", recorded).out == cli("show", "--profile", recorded).out != ""


def test_a_users_profile_from_another_machine_is_ignored_or_stale(cli, adopt):
    adopt(paths.SYSTEM_PROFILE)
    own = {"default_setting": "cpu", "default_is_own": True}
    adopt(paths.user_profile(), **own)
    assert cli("get", "type").out == "cpu\n"

    adopt(paths.user_profile(), **own, machine=fingerprint.machine([])._replace(identity="a clone"))
    assert cli("get", "type").out == "gpu\n"

    paths.SYSTEM_PROFILE.unlink()
    assert cli("get", "type")[:2] == (4, "")
    assert cli("get", "type", "--default", "none")[:2] == (0, "none\n")


def test_only_status_and_selftest_judge_a_named_profile(recorded, cli):
    assert [cli(command).exit_code for command in ("show", "status", "selftest")] == [0, 4, 4]
    assert cli("status").out.startswith("STALE: it was made on another machine")


def test_status_counts_valid_devices_against_expect(cli, adopt):
    adopt(paths.SYSTEM_PROFILE)
    assert cli("status").out.startswith("OK: ")
    paths.SYSTEM_CONFIG.parent.mkdir()
    paths.SYSTEM_CONFIG.write_text("expect: {gpu: 8}")
    exit_code, out, _ = cli("status")
    assert exit_code == 1
    assert "1 of the 8 expected" in out.splitlines()[0]
    assert json.loads(cli("status", "--json").out)["state"] == "failed"


def test_status_fails_when_no_device_is_valid(cli, adopt):
    adopt(paths.SYSTEM_PROFILE, devices=(Entry("gpu", "GPU", "gpu", status="skipped"),))
    exit_code, out, _ = cli("status")
    assert (exit_code, out.split(":")[0]) == (1, "FAILED")


def test_show_gives_values_with_their_evidence(recorded, cli):
    rows = [line.split() for line in cli("show", "--device", "gpu").out.splitlines()]
    assert ["simd.group_size", "32", "work-items", "lockstep"] in rows
    [device] = json.loads(cli("show", "--json", "--device", "gpu").out)["devices"]
    assert device["local_memory"]["banks"] == 32


def test_reading_loads_nothing_heavy(adopt, tmp_path):
    script = (
        "import sys, clinfo_plus; from clinfo_plus.cli.main import main;"
        "clinfo_plus.load(sys.argv[1]).device().simd.group_size;"
        "main(['get', 'id', '--profile', sys.argv[1]]);"
        "print({'numpy', 'pyopencl', 'rich', 'yaml', 'clinfo_plus.probes'} & set(sys.modules),"
        "      'OpenCL' in open('/proc/self/maps').read())"
    )
    command = [
        sys.executable,
        "-c",
        script,
        adopt(tmp_path / "p.yaml", generated_by=Survey().generated_by),
    ]
    assert subprocess.check_output(command, cwd=ROOT, text=True) == "nvidia-h200\nset() False\n"


@pytest.mark.parametrize(("version", "exit_code"), [("1.0.2", 4), ("1.1.0", 0)])
def test_a_gpus_width_of_one_from_a_release_without_controls_is_stale(
    cli, adopt, version, exit_code
):
    gpu = Entry("gpu", "Radeon", "gpu", status="valid")
    gpu = gpu.with_findings({"simd.group_size": Finding.measured(1, "lockstep")})
    written = {"generated_by": f"clinfo-plus {version}", "default_device": "gpu"}
    adopt(paths.SYSTEM_PROFILE, devices=(gpu,), **written)
    assert cli("get", "simd.group_size").exit_code == exit_code


def test_an_account_with_no_home_reads_the_systems_profile(cli, adopt, monkeypatch):
    adopt(paths.SYSTEM_PROFILE)
    for name in ("HOME", "XDG_STATE_HOME", "XDG_CONFIG_HOME"):
        monkeypatch.delenv(name)
    monkeypatch.setattr(os, "getuid", lambda: 54321)
    assert (cli("get", "simd.group_size").out, cli("status").exit_code) == ("32\n", 0)
    exit_code, _, err = cli("probe")
    assert (exit_code, "no home" in err) == (2, True)
