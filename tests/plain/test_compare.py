"""Changes between two profiles, and the odd ones out among many."""

import json
import random
import shutil

import pytest

from clinfo_plus.profile import catalog, document
from clinfo_plus.profile.model import Finding
from clinfo_plus.profile.store import Store
from tests.support import fleet
from tests.support.fake_child import NVIDIA


@pytest.fixture
def compare(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*surveys, also=()):
        for number, survey in enumerate(surveys):
            (tmp_path / str(number)).write_text(json.dumps(document.from_survey(survey)))
        exit_code, out, _ = cli("compare", "--json", *range(len(surveys)), *also)
        found = json.loads(out)["differences"]
        return exit_code, [(d["file"], d["key"], len(d["devices"])) for d in found]

    return run


@pytest.fixture
def nodes():
    chance = random.Random(1)
    return lambda count, gpus=8, noise=0.03: [fleet.node(chance, gpus, noise) for _ in range(count)]


def changed(survey, findings, **identity):
    first = survey.devices[0].with_findings(findings)._replace(**identity)
    return survey._replace(devices=(first, *survey.devices[1:]))


def test_timestamps_noise_and_toss_ups_are_no_difference(compare, nodes):
    old, new = nodes(2)
    noise = {
        "transpose.tile_rows": Finding.measured(32, "search"),
        "local_memory.banks": Finding.unknown("no clear pattern"),
        "memory.copy_gbps": Finding.measured(5.0, "timing")._replace(busy=True),
    }
    assert compare(old, changed(new, noise)) == (0, [])


def test_what_a_driver_upgrade_changed(compare, nodes, cli):
    old, new = nodes(2, gpus=1)
    findings = {
        "launch.partial": Finding.measured(True, "launch"),
        "compute.fp64_gflops": Finding.measured(100.0, "timing"),
        "math.fma_fused": Finding.unknown("while checking fma: it died"),
    }
    new = changed(new, findings, driver_version="600")
    new = new._replace(devices=(new.devices[0].with_state(barred={"fma": "it died"}),))
    exit_code, found = compare(old, new)
    assert (exit_code, {key for _, key, _ in found}) == (
        1,
        {"driver_version", "probe.barred", *findings},
    )
    assert "gpu-0: launch.partial was false, is true\n" in cli("compare", 0, 1).out


def test_with_no_file_it_shows_the_last_real_change(recorded, cli, nodes):
    recorded.unlink()
    first, second, third = nodes(3)
    Store(recorded).write(first, {})
    assert cli("compare")[:2] == (0, "There is no earlier profile.\n")
    for survey in (second, third):
        Store(recorded).write(fleet.without_a_gpu(survey), {})
    exit_code, out, _ = cli("compare")
    assert (exit_code, out.splitlines()[0]) == (1, "gpu-7: status was valid, is absent")


def test_every_planted_fault_is_found_and_nothing_else(compare, nodes):
    sound = nodes(20, gpus=3, noise=0.01)
    assert compare(*sound) == (0, [])
    planted = [fault(survey) for fault, survey in zip(fleet.FAULTS.values(), sound, strict=False)]
    exit_code, found = compare(*planted, *sound[len(planted) :])
    assert (exit_code, [key for _, key, _ in found]) == (1, [*fleet.FAULTS])
    assert [file for file, _, _ in found] == [*map(str, range(len(planted)))]


def test_a_rate_is_judged_by_the_fleets_spread_unless_a_tolerance_is_given(compare, nodes):
    def with_a_slow_card(noise):
        first, *others = nodes(6, noise=noise)
        return fleet.slower("memory.copy_gbps", 0.9)(first), *others

    odd = 1, [("0", "memory.copy_gbps", 1)]
    assert compare(*with_a_slow_card(0.01)) == odd
    assert compare(*with_a_slow_card(0.01), also=["--tolerance", "20%"]) == (0, [])
    assert compare(*with_a_slow_card(0.2)) == (0, [])
    assert compare(*with_a_slow_card(0.01)[:2]) == (0, [])
    assert compare(*with_a_slow_card(0.01)[:2], also=["--tolerance=6"])[0] == 1


def test_an_upgrade_is_gated_on_regressions_alone(compare, nodes):
    [old] = nodes(1, gpus=2)
    gains = {"launch.partial": Finding.measured(True, "launch")}
    new = fleet.slower("memory.copy_gbps", 1.5)(fleet.slower("launch.latency_us", 0.3)(old))
    new = changed(fleet.with_another_driver(new), gains)
    assert compare(old, new)[0] == 1
    assert compare(old, new, also=["--regressions"]) == (0, [])
    _, losses = compare(new, fleet.without_a_gpu(old), also=["--regressions"])
    keys = {"launch.partial", "launch.latency_us", "memory.copy_gbps", "status"}
    assert {key for _, key, _ in losses} == keys


GATE = ["--regressions"]


def test_the_gate_fails_a_profile_that_has_lost_its_rates(compare, nodes, cli):
    old, new, *peers = nodes(4, gpus=1)
    rates = [key for key, probe in catalog.OWNERS.items() if probe.depth == "full"]
    quick = fleet.one_card(lambda gpu: gpu.without_findings(rates))(new)
    assert compare(old, quick) == compare(quick, old, also=GATE) == (0, [])
    for surveys in ([old, quick, *peers], [old, quick]):
        exit_code, found = compare(*surveys, also=GATE)
        assert (exit_code, ("1", "memory.copy_gbps", 1) in found) == (1, True)
    assert cli("compare", *GATE, 0, 1).out.startswith("gpu-0: there is no value for ")
    assert compare(old, fleet.FAULTS["busy"](new), also=GATE) == (1, [("1", "memory.copy_gbps", 1)])


@pytest.mark.parametrize(
    ("key", "better", "worse"),
    [
        ("primitives.atomic_add_float.method", "portable", None),
        ("primitives.atomic_add_float.method", "ptx", "portable"),
        ("language.inline_assembly", "ptx", None),
        ("fp64.extension", "cl_khr_fp64", "cl_amd_fp64"),
        ("simd.group_size", 32, None),
        ("simd.group_sizes", [8, 16, 32], [16, 32]),
        ("local_memory.bytes", 65536, 49152),
        ("launch.awkward_slowdown", 1.0, 30.0),
        ("launch.watchdog", False, True),
        ("math.sin.native_speedup", 4.0, 1.0),
        ("memory.caches", *([{"bytes": n << 10, "latency_ns": 20}] for n in (224, 64))),
        ("memory.caches", *([{"bytes": 1 << 20, "latency_ns": n}] for n in (141, 900))),
        ("memory.caches", *([{"bytes": 1 << 20, "latency_ns": 20}] * n for n in (2, 1))),
    ],
)
def test_the_gate_knows_which_way_is_worse(compare, nodes, key, better, worse):
    [node] = nodes(1, gpus=1)
    good, bad = (changed(node, {key: Finding.measured(value, "")}) for value in (better, worse))
    assert compare(good, bad, also=GATE) == (1, [("1", key, 1)])
    assert compare(bad, good, also=GATE) == (0, [])


def test_every_key_says_which_way_is_worse():
    assert [key for key, f in catalog.VALUES.items() if not (f.tuned or f.kind.worse)] == []


def test_the_gate_passes_no_stale_profile_and_no_lone_one(user, tmp_path):
    user.probe()
    assert "no earlier profile" in user.run("compare", *GATE, expect=3).err
    before = shutil.copy(user.path, tmp_path / "before.yaml")
    ways = [[before], [before, user.path], [before, "--profile", user.path]]
    assert [user.cli("compare", *GATE, *files).exit_code for files in ways] == [0, 0, 0]
    (user.drivers.vendors.parent / NVIDIA).write_text("a newer driver")
    assert [user.cli("compare", *GATE, *files).exit_code for files in [*ways, []]] == [4] * 4
    user.probe("--quick")
    assert [user.cli("compare", *GATE, *files).exit_code for files in [*ways, []]] == [1] * 4
    user.probe()
    assert [user.cli("compare", *GATE, *files).exit_code for files in [*ways, []]] == [0] * 4


def test_it_says_what_it_did_not_compare(compare, nodes, cli):
    old, new = nodes(2, gpus=1)
    quick = fleet.one_card(lambda gpu: gpu.without_findings(["compute.fp64_gflops"]))(new)
    assert compare(old, fleet.FAULTS["busy"](quick)) == (0, [])
    said = cli("compare", 0, 1).out
    assert "on 1 device, because the device was busy: memory.copy_gbps." in said
    assert "because only one profile has the value: compute.fp64_gflops." in said


def test_another_kind_of_machine_is_a_group_and_no_fault(compare, nodes):
    slower = [fleet.scaled(e, lambda _: 0.5)._replace(name="A100") for e in nodes(1, 2)[0].devices]
    others = [survey._replace(devices=tuple(slower)) for survey in nodes(3)]
    assert compare(*nodes(4, gpus=2), *nodes(3, gpus=1), *others) == (0, [])


def test_a_machine_with_no_gpu_at_all_or_an_invalid_one_is_odd(compare, nodes):
    empty, broken, *sound = nodes(5, gpus=2)
    _, found = compare(empty._replace(devices=()), changed(broken, {}, status="invalid"), *sound)
    assert [(file, key.split()[0]) for file, key, _ in found] == [("0", "count"), ("1", "status")]


def test_an_unreadable_file_is_reported_and_does_not_stop_it(compare, nodes, cli, tmp_path):
    (tmp_path / "torn").write_text("devices: [")
    odd, *sound = nodes(3)
    exit_code, found = compare(fleet.without_a_gpu(odd), *sound, also=["torn", "absent"])
    assert (exit_code, [file for file, _, _ in found]) == (2, ["0"])
    assert "torn is not a usable profile" in cli("compare", 0, 1, 2, "torn").err
