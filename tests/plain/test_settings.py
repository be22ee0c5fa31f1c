"""A setting takes effect for every device that it names, or we say that it has not."""

import pytest

from clinfo_plus.host import paths
from tests.support.fake_child import CPU, NVIDIA, POCL, gpu

LIMIT = "{launch.max_group_size: %d}"


@pytest.fixture
def cards(host):
    """Three like cards, and one whose name begins as theirs does."""
    host.drivers.install(NVIDIA, gpu(0), gpu(1), gpu(2), gpu(3)._replace(name="H200 NVL"))
    return host


@pytest.mark.parametrize(
    ("limits", "published"),
    [
        ({"h200": 128}, [128, 128, 128, 256]),
        ({"H200-1": 128}, [128, 256, 256, 256]),
        ({"h200-2": 128}, [256, 128, 256, 256]),
        ({"h200-1": 32, "h200": 64, "gpu": 128}, [32, 64, 64, 128]),
    ],
    ids=["a model", "the first alone", "another alone", "the narrower wins"],
)
def test_an_override_by_model_reaches_every_like_card(cards, limits, published):
    cards.configure("overrides:\n" + "".join(f"  {k}: {LIMIT % n}\n" for k, n in limits.items()))
    assert cards.run("probe", "--quick").err == ""
    assert [device["launch"]["max_group_size"] for device in cards.devices] == published
    assert cards.run("status").out.startswith("OK")


def test_expect_by_model_counts_every_like_card(cards):
    cards.probe("--quick")
    cards.configure("expect: {h200: 3, h200-1: 1}")
    cards.run("status")
    cards.configure("expect: {h200: 4}")
    assert "3 of the 4 expected" in cards.run("status", expect=1).out


@pytest.mark.parametrize(
    ("before", "after", "named"),
    [
        ("", f"overrides: {{gpu: {LIMIT % 64}}}", "max_group_size is not in effect for h200"),
        (f"overrides: {{gpu: {LIMIT % 64}}}", f"overrides: {{gpu: {LIMIT % 32}}}", "not in effect"),
        (f"overrides: {{gpu: {LIMIT % 64}}}", "", "is no longer set"),
        ("", "skip: cpu", "skip is not in effect for pocl-cpu"),
        ("", "default_device: cpu", "default_device is not in effect"),
        ("default_device: cpu", "", "default_device is no longer set"),
        ("", "environment: {POCL_DEVICES: basic}", "environment is not in effect"),
    ],
    ids=["new", "changed", "removed", "skip", "default", "no default", "environment"],
)
def test_status_and_doctor_name_a_setting_until_a_probe_applies_it(host, before, after, named):
    host.drivers.install(POCL, CPU)
    host.configure(before)
    host.probe("--quick")
    host.configure(after)
    assert named in host.run("status", expect=1).out.splitlines()[0]
    assert named in host.run("doctor", expect=1).out
    host.probe("--quick")
    assert host.run("status").out.startswith("OK")
    assert "Nothing is wrong" in host.run("doctor").out


def test_a_configured_variable_that_we_do_not_know_still_makes_it_probe_again(probed):
    probed.configure("environment: {DRI_PRIME: 1}")
    probed.probe("--quick")
    assert "simd_width" in probed.drivers.measured()


@pytest.mark.parametrize(
    ("own", "name", "proper"),
    [
        (False, "config.yml", "config.yaml"),
        (False, "Config.YAML", "config.yaml"),
        (False, "config.yaml.txt", "config.yaml"),
        (False, "conf.d/limits.yml", "conf.d/limits.yaml"),
        (False, "conf.d/limits.conf", "conf.d/limits.yaml"),
        (False, "../clinfo-plus.yaml", "config.yaml"),
        (True, "config.yml", "config.yaml"),
        (True, "conf.d/limits.yaml", "config.yaml"),
    ],
)
def test_a_file_under_a_name_that_is_not_read_is_named(probed, start_daemon, own, name, proper):
    folder = (paths.user_config() if own else paths.SYSTEM_CONFIG).parent
    (folder / "conf.d").mkdir(parents=True)
    (path := (folder / name).resolve()).write_text("skip: gpu\n")
    said = [probed.run(command, expect=1).out for command in ("status", "doctor")]
    for text in (*said, probed.run("probe").err, start_daemon().look()):
        assert f"{path} is not read" in text and f"Move its settings to {folder / proper}" in text


def test_backups_notes_and_other_files_are_not(probed):
    probed.configure("timeout: 9")
    folder = paths.SYSTEM_CONFIG.parent
    (folder / "conf.d").mkdir()
    for name in ("config.yaml.dpkg-old", "config.yaml~", "burn.yaml", "conf.d/a.yaml.disabled"):
        (folder / name).write_text("skip: gpu\n")
    (folder / "conf.d/README").write_text("Put files that end in .yaml here.\n")
    (folder / "config.yml").symlink_to("config.yaml")
    assert probed.run("status").out.startswith("OK")
