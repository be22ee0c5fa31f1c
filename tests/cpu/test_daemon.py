"""The daemon, without systemd. Its life under systemd is in package/test_life.py."""

import contextlib
import fcntl
import signal
import sys
import time
from pathlib import Path

import pytest

from tests.support import runtimes
from tests.support.fixtures import OUT_OF_MEMORY
from tests.support.machine import wait_until

# The real daemon, with the two system paths that it watches moved into the test's directory.
START = """
import pathlib, sys
from clinfo_plus.cli.main import main
from clinfo_plus.host import locks, paths
paths.INHIBIT, locks.DPKG = pathlib.Path("inhibit"), ["dpkg.lock"]
sys.exit(main())
"""


class Daemon:
    def __init__(self, machine, stack):
        self._log = machine.directory / "log"
        usual, machine.command = machine.command, [sys.executable, "-c", START]
        log = stack.enter_context(self._log.open("w"))
        self.process = stack.enter_context(machine.start("daemon", stderr=log))
        machine.command = usual
        stack.callback(self.process.kill)
        self.hear("keeping")

    @property
    def log(self):
        return self._log.read_text()

    def hear(self, words, times=1):
        wait_until(lambda: self.log.count(words) >= times or self.process.poll() is not None)
        assert self.process.poll() is None, self.log


@pytest.fixture
def start(pocl):
    pocl.config.write_text("check_interval: 0.1\n")
    with contextlib.ExitStack() as stack:
        yield lambda: Daemon(pocl, stack)


def test_it_probes_once_then_rests_in_silence_without_a_driver(pocl, start):
    layer = pocl.layer()
    daemon = start()
    daemon.hear("wrote")
    assert (pocl.devices[0]["status"], pocl.devices[0]["depth"]) == ("valid", "quick")
    layer.follow()
    said = daemon.log
    time.sleep(1)
    assert (daemon.log, layer.active) == (said, False)
    assert pocl.processes() == [daemon.process.pid]
    mapped = Path(f"/proc/{daemon.process.pid}/maps").read_text()
    assert "OpenCL" not in mapped
    assert "numpy" not in mapped


def test_it_follows_drivers_and_configuration_and_probes_only_what_they_touch(probed_pocl, start):
    pocl, daemon = probed_pocl, start()
    daemon.hear("wrote")
    pocl.register("rusticl", runtimes.RUSTICL.library)
    daemon.hear("wrote", 2)
    with pocl.config.open("a") as config:
        config.write("environment: {RUSTICL_ENABLE: llvmpipe}\nskip: rusticl\n")
    daemon.hear("1 of 2 devices valid")
    (pocl.vendors / "rusticl.icd").unlink()
    daemon.hear("wrote", 4)
    assert [device["id"] for device in pocl.devices] == ["pocl-cpu"]
    assert "probing pocl-cpu" not in daemon.log


def test_sighup_reloads_and_a_bad_configuration_changes_nothing(pocl, start):
    pocl.config.write_text("check_interval: 1h\nskip: cpu")
    daemon = start()
    daemon.hear("wrote")
    pocl.config.write_text("skp: nothing")
    daemon.process.send_signal(signal.SIGHUP)
    daemon.hear("keeping the last good configuration")
    assert "line 1" in daemon.log
    assert pocl.devices[0]["status"] == "skipped"
    pocl.config.write_text("")
    daemon.process.send_signal(signal.SIGHUP)
    daemon.hear("probing pocl-cpu")


def test_sigterm_stops_it_in_the_middle_of_a_hung_launch(pocl, start):
    layer = pocl.layer("launch * hang")
    daemon = start()
    wait_until(lambda: layer.kernels)
    daemon.process.terminate()
    assert daemon.process.wait(30) == 0


def test_it_pauses_while_inhibited_and_then_finishes(probed_pocl, start):
    pocl, layer = probed_pocl, probed_pocl.layer("launch lockstep hang")
    pocl.edit({"simd.group_size": 2})
    daemon = start()
    wait_until(lambda: "lockstep" in layer.kernels)
    (pocl.directory / "inhibit").touch()
    daemon.hear("pausing")
    wait_until(lambda: pocl.processes() == [daemon.process.pid])
    layer.follow()
    (pocl.directory / "inhibit").unlink()
    daemon.hear("wrote")
    assert pocl.devices[0]["simd"]["group_size"] == 1


def test_it_waits_for_dpkg(probed_pocl, start):
    pocl, layer = probed_pocl, probed_pocl.layer()
    pocl.edit({"launch.partial": True})
    with open(pocl.directory / "dpkg.lock", "w") as lock:
        fcntl.lockf(lock, fcntl.LOCK_EX)
        daemon = start()
        daemon.hear("waiting for dpkg")
        assert not layer.active
    daemon.hear("wrote")


def test_it_backs_off_from_a_full_device_until_that_passes(probed_pocl, start):
    layer = probed_pocl.layer(f"buffer * {OUT_OF_MEMORY}")
    probed_pocl.edit({"simd.preferred_multiple": 2})
    daemon = start()
    for delay in (0.2, 0.4, 0.8):
        daemon.hear(f"trying again in {delay} s")
    layer.follow()
    daemon.hear("1 of 1 device valid")


def test_it_keeps_a_configured_export_current(pocl, start):
    pocl.config.write_text("check_interval: 0.1\nskip: cpu\nexports: {prometheus: gpus.prom}")
    metrics = pocl.path.with_name("gpus.prom")
    start()
    wait_until(metrics.exists)
    assert 'clinfo_plus_device_valid{device="pocl-cpu"} 0\n' in metrics.read_text()
    (pocl.vendors / "pocl.icd").unlink()
    wait_until(lambda: "pocl" not in metrics.read_text())


def test_its_metrics_show_a_stale_profile_while_it_may_not_probe(pocl, start):
    pocl.config.write_text("check_interval: 0.1\nskip: cpu\nexports: {prometheus: gpus.prom}")
    metrics, daemon = pocl.path.with_name("gpus.prom"), start()
    wait_until(metrics.exists)
    (pocl.directory / "inhibit").touch()
    daemon.hear("pausing")
    pocl.register("new", "libnew.so")
    wait_until(lambda: "clinfo_plus_profile_stale 1" in metrics.read_text())
    (pocl.directory / "inhibit").unlink()
    wait_until(lambda: "clinfo_plus_profile_stale 0" in metrics.read_text())


def test_it_outlives_the_reader_of_its_log(pocl):
    pocl.config.write_text("skip: cpu")
    with pocl.start("daemon") as daemon:
        daemon.stderr.readline()
        daemon.stderr.close()
        wait_until(lambda: pocl.path.exists() or daemon.poll())
        daemon.terminate()
    assert (daemon.returncode, pocl.path.exists()) == (0, True)
