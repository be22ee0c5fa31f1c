"""Kills, full disks and rivals all leave a whole profile."""

import json
import os
import random
import resource
import signal
import time

import pytest

from tests.support.machine import wait_until


@pytest.fixture
def listed(pocl):
    """A machine whose probe only lists the device and writes, so that kills land near a write."""
    pocl.config.write_text("skip: cpu")
    pocl.probe()
    return pocl


def test_kills_at_random_moments_leave_a_whole_profile_and_no_process(listed):
    start = time.monotonic()
    listed.probe("--force")
    span, moments = time.monotonic() - start, random.Random(1)
    for number in range(12):
        listed.config.write_text(f"skip: [cpu]\ndefault_device: {number % 2}")
        with listed.start("probe", "--force") as probe:
            time.sleep(moments.uniform(0, span))
            probe.kill()
        wait_until(lambda: not listed.processes(), 10)
        assert [device["id"] for device in listed.devices] == ["pocl-cpu"]
    listed.probe()


@pytest.mark.parametrize(("number", "status"), [(signal.SIGINT, 130), (signal.SIGTERM, 143)])
def test_a_signal_stops_a_hung_probe_and_its_children(pocl, number, status):
    layer = pocl.layer("launch * hang")
    with pocl.start("probe", preexec_fn=lambda: signal.signal(number, signal.SIG_DFL)) as probe:
        wait_until(lambda: layer.kernels)
        probe.send_signal(number)
        assert probe.communicate(timeout=30) == ("", "")
    assert probe.returncode == status
    assert not list(pocl.path.with_suffix(".markers").iterdir())


def test_a_full_disk_keeps_the_old_profile(listed):
    def tiny_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    before = listed.path.read_bytes()
    listed.config.write_text("skip: pocl")
    assert "Make room" in listed.run("probe", expect=2, preexec_fn=tiny_disk).stderr
    assert listed.path.read_bytes() == before
    assert not list(listed.path.parent.rglob("*.new"))


def test_an_unwritable_place_is_refused_before_any_work(pocl):
    layer = pocl.layer()
    result = pocl.run("probe", "--profile", "/proc/version/profile.yaml", expect=2)
    assert "/proc/version" in result.stderr
    assert not layer.active


def test_two_probes_at_once_do_the_work_once(pocl):
    with pocl.start("probe", "--quick") as one, pocl.start("probe", "--quick") as other:
        said = one.communicate()[0] + other.communicate()[0]
    assert (one.returncode, other.returncode) == (0, 0)
    assert (said.count("Wrote"), said.count("Nothing has changed")) == (1, 1)


def test_a_probe_that_cannot_get_the_lock_exits_6(pocl):
    layer = pocl.layer("launch * hang")
    impatient = pocl.directory / "impatient.yaml"
    impatient.write_text("timeout: 0.2")
    with pocl.start("probe") as holder:
        wait_until(lambda: layer.kernels)
        assert "another probe" in pocl.run("probe", "--config", impatient, expect=6).stderr
        holder.kill()


def test_a_damaged_profile_is_set_aside(listed):
    listed.path.write_text("devices: [")
    listed.run("show", expect=2)
    assert "damaged" in listed.run("probe").stderr
    assert listed.path.with_name("profile.yaml.damaged-1").read_text() == "devices: ["
    assert listed.devices


def test_a_profile_from_a_newer_release_is_never_overwritten(listed):
    listed.path.write_text("schema: 2\ndevices: {}\n")
    for command in (["probe", "--force"], ["show"]):
        assert "newer release" in listed.run(*command, expect=2).stderr
    assert listed.path.read_text() == "schema: 2\ndevices: {}\n"


def test_a_damaged_json_copy_is_mended_and_a_strangers_file_is_kept(listed):
    copy = listed.path.with_suffix(".json")
    for content in ("", '{"mine": 1}'):
        copy.write_text(content)
        listed.probe()
        assert json.loads(copy.read_text()) == listed.profile
    assert copy.with_name("profile.json.old-1").read_text() == '{"mine": 1}'


def test_only_a_plain_file_is_ever_replaced(pocl):
    os.mkfifo(pocl.directory / "pipe")
    assert "not a plain file" in pocl.run("probe", "--profile", "pipe", expect=2).stderr
    assert (pocl.directory / "pipe").is_fifo()


def test_closed_streams_give_no_traceback_and_no_message_on_stdout(listed):
    listed.run("export", "json", preexec_fn=lambda: os.close(1))
    assert listed.run("get", "id", expect=1, preexec_fn=lambda: os.close(2)).stdout == ""


def test_a_full_log_stops_no_probe_and_changes_no_exit_code(listed):
    def exit_code(*arguments):
        with open("/dev/full", "w") as full, listed.start(*arguments, stderr=full) as process:
            process.communicate()
        return process.returncode

    assert exit_code("no-such-command") == 2
    assert exit_code("get", "id", "--profile", "absent.yaml") == 3
    assert exit_code("get", "id", "--device", "gpu") == 5
    listed.path.write_text("devices: [")
    assert exit_code("probe") == 0
    assert listed.devices


@pytest.mark.parametrize("command", ["export json", "status", "show --device gpu", "--help"])
def test_results_that_cannot_be_written_exit_2(listed, command):
    with open("/dev/full", "w") as full:
        said = listed.run(*command.split(), stdout=full, expect=2).stderr
    assert said == "clinfo-plus: output: No space left on device.\n"
