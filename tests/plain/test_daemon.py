"""What the daemon completes and when, and the files that change while it looks."""

import builtins
import os
import threading
import time

import pytest

from clinfo_plus.host import hardware, paths
from clinfo_plus.profile import catalog
from clinfo_plus.profile.protocol import Result
from clinfo_plus.service import reloading
from tests.support.fake_child import CPU, NVIDIA, POCL, gpu

FULL = [name for name, probe in catalog.PROBES.items() if probe.depth == "full"]


def upgrade_the_driver(host, monkeypatch, daemon):
    (host.drivers.vendors.parent / NVIDIA).write_text("a newer driver")


def upgrade_the_package(host, monkeypatch, daemon):
    for name, probe in [*catalog.PROBES.items()]:
        monkeypatch.setitem(catalog.PROBES, name, probe._replace(version=probe.version + 1))


def purge_the_driver_and_install_another(host, monkeypatch, daemon):
    (host.drivers.vendors / f"{NVIDIA}.icd").unlink()
    daemon.look()
    assert host.devices == []
    host.drivers.install(NVIDIA, gpu())


CHANGES = upgrade_the_driver, upgrade_the_package, purge_the_driver_and_install_another


@pytest.mark.parametrize("change", CHANGES)
def test_a_device_keeps_its_depth(probed, start_daemon, monkeypatch, change):
    before, daemon = probed.device, start_daemon()
    change(probed, monkeypatch, daemon)
    daemon.look()
    assert {*FULL} < {*probed.drivers.measured()}
    assert (probed.device["depth"], probed.device["memory"]) == ("full", before["memory"])
    daemon.look()
    assert probed.drivers.asked == []


def test_one_that_never_had_a_full_probe_gets_none(probed, start_daemon):
    probed.drivers.install(POCL, CPU)
    start_daemon().look()
    assert [device["depth"] for device in probed.devices] == ["full", "quick"]


def test_depth_quick_leaves_it_quick_but_does_not_make_it_forget(probed, start_daemon):
    probed.configure("depth: quick")
    upgrade_the_driver(probed, None, daemon := start_daemon())
    daemon.look()
    assert probed.device["depth"] == "quick"
    probed.configure("")
    daemon.look()
    assert probed.device["depth"] == "full"


def test_every_device_is_valid_before_any_is_timed(host, start_daemon):
    host.drivers.install(NVIDIA, gpu(0), gpu(1))
    host.configure("depth: full")
    start_daemon().look()
    depths = [catalog.PROBES[name].depth for name in host.drivers.measured()]
    assert depths == sorted(depths, reverse=True) and depths.count("full") == 2 * len(FULL)


def test_a_busy_device_is_completed_only_when_it_is_idle_even_after_a_restart(probed, start_daemon):
    upgrade_the_driver(probed, None, None)
    probed.drivers.script["idle"] = Result(disturbed=True)
    assert "when it has no other work" in start_daemon().look()
    assert not {*FULL} & {*probed.drivers.measured()}
    assert probed.get("simd.group_size") == "32"
    assert "h200 lacks its rates" in probed.run("status").out
    probed.drivers.script.clear()
    start_daemon().look()
    assert (probed.drivers.measured(), probed.device["depth"]) == (FULL, "full")


def test_it_stops_timing_when_a_job_arrives(probed, start_daemon):
    def job_arrives(request):
        probed.drivers.script["idle"] = Result(disturbed=True)
        return Result(disturbed=True)

    upgrade_the_driver(probed, None, None)
    probed.drivers.script["caches"] = job_arrives
    start_daemon().look()
    assert probed.drivers.measured()[-1] == "caches" != FULL[-1]


def test_a_back_off_does_not_delay_the_repair_of_a_file(probed, start_daemon):
    upgrade_the_driver(probed, None, None)
    probed.drivers.script["idle"] = Result(disturbed=True)
    (daemon := start_daemon()).look()
    assert "probing" not in daemon.look(asked=False)
    probed.path.with_suffix(".json").write_text("{")
    assert "wrote" in daemon.look(asked=False)


def test_an_icd_file_that_goes_while_it_looks_is_just_gone(probed, start_daemon, monkeypatch):
    icd, real_open = probed.drivers.vendors / "brief.icd", builtins.open

    def open_too_late(path, *arguments, **options):
        if path == icd:
            icd.unlink()
        return real_open(path, *arguments, **options)

    icd.write_text("libbrief.so\n")
    monkeypatch.setattr(builtins, "open", open_too_late)
    assert "brief" not in start_daemon().look()
    assert not icd.exists() and probed.run("status").out.startswith("OK")


def test_it_outlives_any_file_that_goes_and_looks_again(host, start_daemon, monkeypatch):
    daemon = start_daemon()
    with monkeypatch.context() as broken:
        broken.setattr(hardware, "processor", lambda: open("/no/such/file"))  # noqa: SIM115
        assert "/no/such/file" in daemon.look()
    assert "1 of 1 device valid" in daemon.look(asked=False)


@pytest.mark.parametrize("meanwhile", ["", "timeout: 9\n", None], ids=["empty", "half", "moved"])
def test_a_configuration_is_not_taken_in_mid_save(host, start_daemon, monkeypatch, meanwhile):
    host.configure(text := "timeout: 9\nskip: gpu\n")
    (daemon := start_daemon()).look()
    monkeypatch.setattr(reloading, "SETTLE_SECONDS", 30)

    def finish_saving():
        time.sleep(0.3)
        host.configure(text)

    if meanwhile is None:
        os.rename(paths.SYSTEM_CONFIG, f"{paths.SYSTEM_CONFIG}~")
    else:
        host.configure(meanwhile)
    (editor := threading.Thread(target=finish_saving)).start()
    daemon.look(asked=False)
    editor.join()
    assert (host.device["status"], host.drivers.launched) == ("skipped", [])
