"""What was written by or against an earlier release still works."""

import json
import shutil

import pytest
import yaml

import clinfo_plus
from clinfo_plus.cli.arguments import COMMANDS
from clinfo_plus.host import config
from clinfo_plus.profile import catalog, document, query
from clinfo_plus.profile.store import Store
from tests.support.runtimes import DATA

RELEASE = DATA / "release-1.0.2"
# What that release offered, and what it gave for profile-1.yaml.
INTERFACE = json.loads((RELEASE / "interface.json").read_text())


def test_its_profile_opens_whole_with_or_without_its_copy(tmp_path):
    for path in (RELEASE / "profile.yaml", shutil.copy(RELEASE / "profile.yaml", tmp_path)):
        written = yaml.safe_load((RELEASE / "profile.yaml").read_text())
        assert document.from_survey(Store(tmp_path / path).read()) == written


def test_its_default_configuration_opens():
    assert config.load(str(RELEASE / "config.yaml")) == config.Config()


def test_every_command_and_option_remains():
    for name, flags in INTERFACE["commands"].items():
        assert {*flags} <= {flag for option in COMMANDS[name].options for flag in option.flags}


def test_every_key_and_python_name_remains(recorded):
    profile = clinfo_plus.load()
    entry = Store(recorded).read().devices[1]
    assert {key: query.lookup(entry, key) for key in INTERFACE["values"]} == INTERFACE["values"]
    owners = {"clinfo_plus": clinfo_plus, "Profile": profile}
    for owner, names in INTERFACE["python"].items():
        for name in names:
            getattr(owners.get(owner, profile.device()), name)


@pytest.mark.parametrize("form", INTERFACE["exports"])
def test_every_exported_name_has_the_same_value(recorded, cli, form):
    said = cli("export", form).out
    assert {*INTERFACE["exports"][form]} <= {*said.split(), *said.splitlines()}


def test_every_metric_has_the_same_value(recorded, cli):
    assert {*INTERFACE["metrics"]} <= {*cli("export", "prometheus").out.splitlines()}


def test_its_devices_are_probed_again_and_its_companions_replaced(host):
    shutil.copytree(RELEASE, host.path.parent)
    assert "not ours" not in host.run("probe").err
    assert Store(host.path).read_samples()["h200"]["banks"] == {"taken": True}


def test_an_upgrade_measures_everything_again_but_what_took_the_machine_down(probed):
    profile = probed.profile
    profile["generated_by"] = "clinfo-plus 1.0.2"
    profile["devices"][0]["simd"]["group_size"] = 1
    barred = {"float tile": "the machine went down", "fma": "the process died of SIGSEGV"}
    profile["devices"][0]["probe"] = {"fingerprint": "0123456789abcdef", "barred": barred}
    probed.path.write_text(yaml.safe_dump(profile))
    assert probed.probe()["simd"]["group_size"] == 32
    assert {*catalog.PROBES} - {*probed.drivers.measured()} == {
        "padding.float",
        *catalog.AUDITED.values(),
    }


def test_a_profile_of_release_1_1_opens_whole():
    path = DATA / "release-1.1.0/profile.yaml"
    assert document.from_survey(Store(path).read()) == yaml.safe_load(path.read_text())


def test_what_release_1_1_timed_on_a_busy_device_becomes_a_reading(tmp_path, cli):
    profile = yaml.safe_load((DATA / "release-1.1.0/profile.yaml").read_text())
    gpu = profile["devices"][-1]
    gpu["evidence"]["transpose.gbps"]["busy"] = True
    gpu["probe"]["records"]["transpose.float"]["outcome"] = "busy"
    (path := tmp_path / "old.yaml").write_text(json.dumps(profile))
    keys = "transpose.gbps", "transpose.tile_rows", "memory.copy_gbps"
    assert [cli("get", key, "--profile", path).exit_code for key in keys] == [5, 5, 0]
    evidence = clinfo_plus.load(path).device().evidence("transpose.gbps")
    assert evidence["reading"] == gpu["transpose"]["gbps"]


def test_a_later_releases_new_choice_is_read_as_it_is(edit_gpu, cli):
    edit_gpu(lambda gpu: gpu["transpose"].update(kernel="tensor-map"))
    assert cli("get", "transpose.kernel") == (0, "tensor-map\n", "")
    assert cli("export", "header").exit_code == 0
    edit_gpu(lambda gpu: gpu.update(status="degraded"))
    assert cli("get", "simd.group_size").exit_code == 1
