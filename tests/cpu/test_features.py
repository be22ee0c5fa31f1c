"""Optional features: what works, what only claims to, and what crashes the driver."""

import subprocess
import sys

import pytest

from tests.support import runtimes
from tests.support.fixtures import rewrite
from tests.support.machine import values


def test_each_runtime_has_the_features_that_it_is_known_to_have(quick_profiles, runtime):
    [device] = quick_profiles(runtime).devices
    if not (truth := runtime.features(device)):
        pytest.skip(f"the features of {runtime.name} {device['driver_version']} are not known")
    assert (device["status"], values(device, truth)) == ("valid", truth)
    assert all(device["primitives"][name]["method"] for name in ("dot4", "group_sum"))


def test_the_language_version_that_a_feature_needs_is_recorded(quick_profiles):
    [device] = quick_profiles(runtimes.INTEL).devices
    assert device["language"]["group_collectives_options"] == "-cl-std=CL2.0"
    assert (device["sub_groups"]["options"], device["sub_groups"]["size"]) == (
        None,
        runtimes.INTEL.width,
    )
    assert device["fp16"]["extension"] == "cl_khr_fp16"


@pytest.mark.parametrize("how", ["crash", "hang"])
def test_a_test_that_kills_the_driver_costs_its_own_value_and_raises_no_alarm(probed_pocl, how):
    pocl, layer = probed_pocl, probed_pocl.layer(f"launch convert_halves {how}")
    pocl.config.write_text("timeout: 5")
    device = pocl.again("fp16")
    evidence = device["evidence"]["fp16.storage"]
    assert (device["fp16"]["storage"], evidence["reported"]) == (False, True)
    assert "crashed the driver" in evidence["reason"]
    assert device["evidence"]["fp16.arithmetic"]["source"] == "measured"

    layer.follow(f"launch convert_halves {how}")
    pocl.config.write_text("")
    assert "Nothing has changed" in pocl.run("probe", "--quick").stdout
    assert pocl.run("status").stdout.startswith("OK")
    if how == "crash":
        assert "pocl-cpu" not in pocl.run("doctor", expect=None).stdout
        assert pocl.selftest()["fp16.storage"]["outcome"] == "inconclusive"
        assert "convert_halves" not in layer.kernels
        differences = pocl.run("show").stdout.partition("claim differs")[2]
        assert ["fp16.storage", "false", "true"] in [
            row.split()[:3] for row in differences.splitlines()
        ]
        layer.follow()
        assert pocl.again("fp16")["fp16"]["storage"]


def test_half_that_is_really_float_is_denied(quick_profiles):
    machine = quick_profiles(runtimes.INTEL)
    machine.layer(rewrite("half sum = a[i] + b[i];", "float sum = (float)a[i] + (float)b[i];"))
    assert machine.again("fp16")["fp16"] == {
        "storage": True,
        "arithmetic": False,
        "extension": None,
    }


def test_an_atomic_that_is_not_atomic_is_denied_and_costs_what_needs_it(quick_profiles):
    machine = quick_profiles(runtimes.RUSTICL)
    machine.layer(rewrite("atomic_add(cell, step)", "((*(cell) += step) - step)"))
    assert machine.again("atomics")["atomics"]["int32"] is False
    assert machine.probe()["primitives"]["atomic_add_float"]["method"] is None


def test_a_method_that_is_wrong_only_for_odd_groups_is_not_chosen(probed_pocl):
    serial = "for (uint i = 1; i < size; i++)\n            x += scratch[i];\n        scratch[0]"
    probed_pocl.layer(rewrite(serial, serial.replace("i < size", "i < (size & ~1)")))
    device = probed_pocl.again("primitives.method")
    assert device["primitives"]["group_sum"]["method"] != "serial"
    assert "serial" not in device["evidence"]["primitives.group_sum.method"]["right"]


def use_header(machine, *options):
    command = [sys.executable, "-m", "tests.support.use_header", "0"]
    said = subprocess.check_output(
        command, input="\n".join([*options, ""]), env=machine.environment, text=True
    )
    assert said.count("right") == len(options)


def test_the_header_is_right_with_and_without_the_options(quick_profiles, runtime):
    machine = quick_profiles(runtime)
    log = machine.directory / "oclgrind.log"
    stable = machine.run("export", "options", "--stable").stdout.strip()
    choices = ["", stable]
    if "-cl-std" in stable:
        choices += [machine.run("export", "options").stdout.strip(), stable.rpartition(" ")[0]]
    if runtime == runtimes.INTEL:
        choices += ["-DCLINFO_PLUS_PRIMITIVES_GROUP_SUM_METHOD_SUB_GROUPS"]
    if runtime == runtimes.OCLGRIND:
        choices += ["-DCLINFO_PLUS_PRIMITIVES_GROUP_SUM_METHOD_SERIAL"]
        machine.environment.update(OCLGRIND_DATA_RACES="1", OCLGRIND_LOG=str(log))
    use_header(machine, *choices)
    assert runtime != runtimes.OCLGRIND or log.read_text() == ""


def test_two_probes_give_the_same_stable_options(probed_pocl):
    before = probed_pocl.run("export", "options", "--stable").stdout
    probed_pocl.probe("--force")
    assert probed_pocl.run("export", "options", "--stable").stdout == before


def test_the_three_examples_get_right_answers(probed_pocl):
    command = [sys.executable, runtimes.ROOT / "examples/primitives.py"]
    assert subprocess.check_output(command, env=probed_pocl.environment).count(b"as fast") == 3
