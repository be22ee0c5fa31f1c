"""A bad driver costs only its own entry, and a bad step only its own values."""

import json

import pytest

from tests.support import runtimes
from tests.support.fixtures import (
    EXTENSIONS,
    OUT_OF_MEMORY,
    PCI_BUS_INFO,
    answer,
    compiled,
    fake_driver,
    rewrite,
)
from tests.support.machine import wait_until


def test_bad_drivers_leave_a_good_one_valid(pocl):
    expected = {
        "crash": "SIGSEGV",
        "hang": "no answer within 15 s",
        "flood": "no answer within 15 s",
        "exit": "exited with status 0",
        "incomplete": "lacks clIcdGetPlatformIDsKHR",
    }
    for how in (*expected, "orphan", "chatter"):
        pocl.register(how, fake_driver(how))
    pocl.register("stranger", compiled("layer.c", "stranger"))
    pocl.register("gone", "libgone.so")
    (pocl.vendors / "junk.icd").write_bytes(b"\x7fELF\xff\x00\x01")
    pocl.config.write_text("timeout: 15")
    expected |= {"stranger": "no OpenCL driver", "gone": "not installed", "junk": "junk"}

    result = pocl.run("probe", "--quick", expect=1)

    assert [device["status"] for device in pocl.devices] == ["valid"]
    drivers = {d["registered_in"].rpartition("/")[2][:-4]: d for d in pocl.profile["drivers"]}
    for name, reason in expected.items():
        assert drivers[name]["status"] == "failed"
        assert reason in drivers[name]["reason"]
        assert reason in result.stderr
    assert drivers["orphan"]["status"] == drivers["chatter"]["status"] == "no_devices"
    assert "\033" not in result.stdout + result.stderr
    assert not pocl.processes()
    assert "Nothing has changed" in pocl.run("probe", "--quick", expect=1).stdout


@pytest.mark.parametrize(
    ("rule", "reason"),
    [
        ("build read_at_stride crash", "SIGSEGV"),
        ("launch read_at_stride exit", "exited"),
        ("launch read_at_stride hang", "no answer"),
        ("launch read_at_stride -36", "INVALID_COMMAND_QUEUE"),
        (rewrite("uint prepare(", "no_such_type prepare("), "no_such_type"),
        (rewrite("sum += window[word];", "for (;;) out[0] = window[0]++;"), "no answer"),
    ],
    ids=["crash in a build", "exit", "hang", "error", "build log", "endless kernel"],
)
def test_a_failure_in_an_optional_probe_costs_that_value_alone(pocl, rule, reason):
    pocl.config.write_text("timeout: 12")
    pocl.layer(rule)
    device = pocl.probe()
    assert (device["status"], device["simd"]["group_size"]) == ("valid", 1)
    assert device["fp64"]["supported"]
    evidence = device["evidence"]["local_memory.banks"]
    assert evidence["source"] == "unknown"
    assert "timing local memory" in evidence["reason"]
    assert reason in evidence["reason"]


def test_a_step_that_killed_its_child_is_tried_again_only_by_force(pocl):
    layer = pocl.layer("launch transpose crash")
    device = pocl.probe(expect=1)
    assert device["status"] == "unusable"
    assert "testing transposes" in device["reason"]
    assert device["simd"]["group_size"] == 1

    layer.follow()
    assert pocl.probe(expect=1)["status"] == "unusable"
    assert not layer.active
    assert "probe --force" in pocl.run("doctor", expect=1).stdout
    assert pocl.probe("--force")["status"] == "valid"


def test_a_full_device_is_tried_again_and_never_replaces_a_good_entry(pocl):
    layer = pocl.layer(f"buffer * {OUT_OF_MEMORY}")
    assert pocl.probe(expect=1)["status"] == "unusable"
    layer.follow()
    good = pocl.probe()
    assert good["status"] == "valid"

    layer.follow(f"buffer * {OUT_OF_MEMORY}")
    assert "keeps its earlier entry" in pocl.run("probe", "--force", expect=1).stderr
    assert pocl.devices == [good]
    assert {check["outcome"] for check in pocl.selftest().values()} == {"inconclusive"}


def kill_during(machine, layer, kernel):
    layer.follow(f"launch {kernel} hang")
    with machine.start("probe", "--quick") as probe:
        wait_until(lambda: kernel in layer.kernels)
        probe.kill()
    wait_until(lambda: not machine.processes())
    layer.follow()


def reboot(machine):
    [marker] = machine.path.with_suffix(".markers").glob("*.json")
    marker.write_text(json.dumps({**json.loads(marker.read_text()), "boot": "an earlier one"}))


def test_steps_that_took_the_machine_down_are_never_run_again(pocl):
    layer = pocl.layer()
    for kernel in ("read_at_stride", "arithmetic"):
        kill_during(pocl, layer, kernel)
        reboot(pocl)
    device = pocl.probe()
    assert device["status"] == "valid"
    for key in ("local_memory.banks", "fp64.supported"):
        assert "the machine went down" in device["evidence"][key]["reason"]
    pocl.selftest()
    assert "transpose" in layer.kernels
    assert not {"read_at_stride", "arithmetic"} & layer.kernels


def test_a_kill_without_a_reboot_bars_nothing(pocl):
    kill_during(pocl, pocl.layer(), "arithmetic")
    assert pocl.probe()["fp64"]["supported"]


def test_no_other_device_stands_in_for_one_whose_registration_broke(pocl):
    pocl.install(runtimes.RUSTICL)
    pocl.probe()
    pocl.register("pocl", f"{runtimes.POCL.library}\r")
    for _ in range(2):
        assert pocl.probe(expect=1)["id"] == "pocl-cpu"
        assert "CRLF" in pocl.run("get", "simd.group_size", expect=1).stderr
    pocl.install(runtimes.POCL)
    assert pocl.probe()["status"] == "valid"


def test_a_gpu_that_its_driver_stops_listing_stays_while_it_is_on_the_bus(pocl):
    address = "0000:19:00.0"
    start = "from clinfo_plus.cli.main import main; from clinfo_plus.host import hardware;"
    start += f"hardware.accelerators = lambda: {{{address!r}: open('module').read()}}; exit(main())"
    pocl.command[1:] = ["-c", start]
    (pocl.directory / "module").write_text("10de:2335 nvidia 580")
    layer = pocl.layer(
        answer("device", EXTENSIONS, "cl_khr_pci_bus_info"),
        answer("device", PCI_BUS_INFO, [0, 0x19, 0, 0]),
    )
    assert pocl.probe()["pci_address"] == address
    (pocl.directory / "module").write_text("10de:2335 nvidia 590")
    layer.follow("list * -1")
    assert pocl.probe("--device", 0, expect=1)["status"] == "unusable"
    assert "still on the bus" in pocl.run("probe", expect=1).stderr
    pocl.run("probe", "--force", expect=1)
    assert pocl.devices == []
