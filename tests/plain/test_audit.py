"""From what a driver does to the names that `audit` lists, with an imagined driver."""

import itertools
import json

import pytest

from clinfo_plus.host import trouble
from clinfo_plus.profile.protocol import Fault
from tests.support import accidents
from tests.support.audits import CLEAN, HANG, UNBUILT, by_name, either, ending, wrong
from tests.support.fake_child import CRASH, FULL


def audit(host, judge, *names, expect=0):
    host.drivers.judge = judge
    return by_name(host.run("audit", "--json", *names, expect=expect).out)


def evidence(host, area):
    return host.device["evidence"][f"faults.{area}"]


def runs_of(host, name):
    return sum(any(key.split()[0] == name for key in keys) for keys in host.drivers.audited)


def test_a_sound_driver_is_clean_and_nothing_is_left_out(host):
    said = host.run("audit", "--strict").out
    assert host.device["faults"] == CLEAN and "no fault in" in said and "skipped" not in said
    ran = {key for keys in host.drivers.audited for key in keys if " " in key}
    assert len(ran) == sum(evidence(host, area).get("pairs", 0) for area in CLEAN) > 7000


def test_a_fault_leaves_the_device_valid_and_fails_only_a_strict_audit(host):
    found = audit(host, wrong("mad_sat long", "mad_sat long2", "fft_step"))
    assert host.device["faults"] == CLEAN | {"integer": ["mad_sat"], "control_flow": ["fft_step"]}
    assert found["mad_sat"] == {
        "name": "mad_sat",
        "area": "integer",
        "summary": "For long, f(1) is 3, not 2.",
        "types": ["long", "long2"],
        "arguments": ["1"],
        "expected": "2",
        "actual": "3",
        "cases": ["mad_sat long"],
    }
    assert host.run("status").out.startswith("OK") and host.device["status"] == "valid"
    host.run("audit", "--strict", "fft_step", expect=1)
    host.run("audit", "--strict", "mul_hi")


@pytest.mark.parametrize("how", [CRASH, UNBUILT, Fault("error", "INVALID_VALUE", code=-30)])
def test_a_program_that_fails_is_narrowed_to_the_built_in_and_type(host, how):
    found = audit(host, ending(how, "rotate uint8", "long_loop"), "integer", "control_flow")
    assert found.keys() == {"rotate", "long_loop"}
    assert found["rotate"]["types"] == ["uint8"] and "rotate on uint8" in found["rotate"]["summary"]
    assert evidence(host, "integer")["skipped_pairs"] == 1  # uint16


def test_a_hang_is_not_met_more_often_than_it_must_be(host):
    judge = ending(HANG, "fmod float", "long_loop")
    found = audit(host, judge, "math", "control_flow")
    assert [name for name in found if "hangs" in found[name]["summary"]] == ["fmod", "long_loop"]
    hangs = [keys for keys in host.drivers.audited if judge(keys, None)]
    assert len(hangs) == 4 + 2


def test_under_a_short_timeout_a_hang_is_no_fault_and_no_pass(host):
    host.configure("timeout: 5")
    assert audit(host, ending(HANG, "long_loop"), expect=1) == {}
    assert host.device["faults"] == CLEAN | {"control_flow": None}


def test_a_program_that_is_only_too_large_is_no_fault(host):
    for how in (HANG, FULL):
        assert audit(host, ending(how, "sin", when=lambda keys, _: len(keys) > 12), "math") == {}
        assert "skipped" not in evidence(host, "math")


def test_a_wrong_result_that_needs_other_code_says_so(host):
    found = audit(host, wrong("abs int", when=lambda keys, _: "hadd int4" in keys), "integer")
    assert found["abs"]["cases"] == ["abs int", "hadd int4"]
    assert "but only in one program with hadd on int4" in found["abs"]["summary"]


def test_a_crash_that_needs_two_built_ins_is_blamed_on_neither(host):
    judge = ending(CRASH, "sin float", when=lambda keys, _: "sinh float" in keys)
    [(name, fault)] = audit(host, judge, "math").items()
    assert name == "in_combination" and {"sin float", "sinh float"} < {*fault["cases"]}


@pytest.mark.parametrize("name", ["fft_step", "mul_hi"])
def test_a_wrong_result_that_does_not_repeat_is_neither_a_fault_nor_a_pass(host, name):
    once = iter([True])
    host.drivers.judge = wrong("fft_step", "mul_hi int", when=lambda *_: next(once, False))
    said = host.run("audit", name, expect=int(name == "fft_step")).out
    assert "What goes wrong" not in said and f"not when it was repeated: {name}" in said


def test_a_crash_that_an_earlier_test_caused_costs_nothing(host):
    once = iter([True])
    assert audit(host, ending(CRASH, "unused_return", when=lambda *_: next(once, False))) == {}
    assert "skipped" not in evidence(host, "control_flow")


@pytest.mark.parametrize(
    ("cure", "workaround"),
    [
        (lambda setup: setup["options"] == "-cl-opt-disable", "build with -cl-opt-disable"),
        (lambda setup: (setup["largest_group"] or 999) <= 16, "keep work-groups to 16 work-items"),
        (lambda setup: False, None),
    ],
)
def test_a_workaround_is_named_only_if_it_worked(host, cure, workaround):
    judge = wrong("fft_step", when=lambda keys, setup: not cure(setup))
    assert audit(host, judge, "fft_step")["fft_step"].get("workaround") == workaround


def test_nothing_cures_a_fault_that_comes_and_goes_or_a_test_that_is_skipped(host):
    turns = itertools.chain([True, False, True], itertools.repeat(False))
    judge = wrong("fft_step", when=lambda *_: next(turns))
    assert "workaround" not in audit(host, judge, "fft_step")["fft_step"]
    skipping = {"kind": "skipped", "reason": "it needs speed"}
    changed = ending(skipping, "fft_step", when=lambda _, s: s["options"] or s["largest_group"])
    assert (
        "workaround" not in audit(host, either(changed, wrong("fft_step")), "fft_step")["fft_step"]
    )


def test_the_scalar_form_is_a_workaround_where_it_passed(host):
    vectors = [f"clz int{width}" for width in (2, 3, 4, 8, 16)]
    assert audit(host, wrong(*vectors), "clz")["clz"]["workaround"] == "use the scalar form"
    found = audit(host, wrong("clz int", *vectors), "clz")["clz"]
    assert found["types"] == ["intn"] and "workaround" not in found


def test_what_rests_on_a_faulty_built_in_is_not_blamed_too(host):
    assert audit(host, wrong("unaligned_vectors"), "memory").keys() == {"unaligned_vectors"}
    judge = wrong("vload", "unaligned_vectors", "vector_copy uchar3", "clz uchar3")
    assert audit(host, judge).keys() == {"vload", "vector_copy"}
    assert host.device["faults"]["memory"] == ["vector_copy", "vload"]
    skipped = evidence(host, "memory")["skipped"]
    assert skipped["it uses vload, which has a fault of its own"] == ["unaligned_vectors"]


def test_a_type_whose_copy_crashes_is_swept_at_no_wider_width(host):
    judge = ending(CRASH, *(f"{n} int{width}" for n in ("vector_copy", "clz") for width in (8, 16)))
    assert audit(host, judge, "vector_copy", "clz").keys() == {"vector_copy"}


def test_a_refusal_for_lack_of_resources_is_skipped(host):
    assert audit(host, ending(FULL, "private_array_barrier"), "memory") == {}
    [(reason, names)] = evidence(host, "memory")["skipped"].items()
    assert names == ["private_array_barrier"] and "resources" in reason


def test_a_strict_audit_does_not_pass_a_named_test_that_was_skipped(host):
    host.drivers.judge = ending(FULL, "fft_step")
    assert (
        "fft_step was not tested" in host.run("audit", "--strict", "fft_step", "clz", expect=1).err
    )
    host.run("audit", "--strict", "control_flow")


def test_an_area_in_which_nothing_ran_is_not_clean(host):
    host.drivers.judge = lambda keys, _: (
        {"kind": "skipped", "reason": "no"} if " " not in keys[0] else None
    )
    assert "nothing could be tested" in host.run("audit", "indexing", expect=1).err
    assert host.device["faults"]["indexing"] is None
    assert "none of its tests can run" in host.run("get", "faults.indexing", expect=5).err


@pytest.mark.parametrize("how", [CRASH, UNBUILT, FULL])
def test_a_device_that_stops_working_is_accused_of_nothing_and_keeps_its_list(host, how):
    audit(host, wrong("fft_step"))
    before, jobs = host.device, itertools.count()
    host.drivers.judge = lambda *_: how if next(jobs) > 60 else None
    assert "could not be audited" in host.run("audit", expect=1).err
    assert host.device == before and next(jobs) < 80


def test_a_crash_on_a_host_in_trouble_neither_makes_a_fault_nor_clears_one(host, monkeypatch):
    audit(host, wrong("fft_step"))
    monkeypatch.setattr(trouble, "memory_limits", lambda: {"ulimit -v": 400000 << 10})
    host.drivers.judge = ending(CRASH, "fft_step", "long_loop")
    assert "ulimit -v" in host.run("audit", expect=1).err
    assert host.device["faults"] == CLEAN | {"control_flow": ["fft_step"]}


def test_named_tests_run_alone_and_do_not_make_an_area_audited(host):
    assert audit(host, wrong("mad_sat", "mul_hi"), "MAD_SAT").keys() == {"mad_sat"}
    assert runs_of(host, "mul_hi") == runs_of(host, "fft_step") == 0
    assert set(host.device["faults"].values()) == {None}
    assert "mad_sat; the rest is not audited" in host.run("show", "--brief").out


def test_named_tests_change_only_their_own_part_of_an_audit(host):
    audit(host, wrong("mad_sat", "mul_hi", "fft_step"))
    audit(host, wrong("clz"), "mad_sat", "clz")
    assert host.device["faults"]["integer"] == ["clz", "mul_hi"]
    audit(host, ending(FULL, "fft_step"), "fft_step", "long_loop")
    assert host.device["faults"]["control_flow"] == ["fft_step"]
    assert audit(host, ending(FULL, "fft_step")).keys() == {"fft_step"}
    assert host.device["faults"] == CLEAN | {"control_flow": ["fft_step"]}


def test_a_mistyped_name_runs_nothing(probed):
    assert "Did you mean mad_sat" in probed.run("audit", "clz", "madsat", expect=2).err
    assert probed.drivers.audited == []


def test_a_test_that_took_the_machine_down_costs_only_itself(probed, monkeypatch):
    cut = accidents.Cut(probed.path.parent)
    monkeypatch.setattr("os.sched_getaffinity", lambda _: {0})
    probed.drivers.judge = lambda keys, _: cut.power() if keys == ["long_loop"] else None
    probed.run("audit", expect=130)
    cut.settle()
    accidents.reboot(monkeypatch)
    probed.drivers.audited.clear()
    report = json.loads(probed.run("audit", "--json").out)["devices"][0]
    assert [each["tests"] for each in report["skipped"]] == [["long_loop"]]
    assert runs_of(probed, "long_loop") == 0 and probed.device["status"] == "valid"
    probed.probe("--force", "--quick")
    assert audit(probed, wrong("long_loop"), "long_loop").keys() == {"long_loop"}


def test_a_device_that_is_not_valid_is_not_audited(host):
    host.drivers.script["self_test"] = Fault("wrong", "a transpose gave wrong data")
    assert "is invalid" in host.run("audit", expect=1).err
    assert host.drivers.audited == []
