"""Which method clinfo_plus.cl gets, and the options that tell it."""

import random
import re
from pathlib import Path

import pytest

import clinfo_plus
from clinfo_plus.probes.primitives.inference import choose, infer
from clinfo_plus.probes.primitives.table import PRIMITIVES
from clinfo_plus.profile import catalog
from clinfo_plus.profile.kinds import variable
from clinfo_plus.profile.macros import covers
from clinfo_plus.profile.model import Finding
from clinfo_plus.profile.protocol import Result

HEADER = Path(clinfo_plus.include_dir(), "clinfo_plus.cl").read_text()


def contest(earlier=None, wrong=(), newer=(), **gains):
    speeds = {"portable": 1.0, **gains}
    return {
        "flaws": {method: "wrong" if method in wrong else None for method in speeds},
        "languages": dict.fromkeys(newer, "-cl-std=CL2.0"),
        "speeds": speeds,
        "earlier": {"method": earlier, "fallback": None},
    }


def chosen(primitive, *arguments, **options):
    return choose(primitive, contest(*arguments, **options))


def test_the_header_has_each_method_of_the_table_and_no_other():
    table = {(name.upper(), m.name.upper()) for name, p in PRIMITIVES.items() for m in p.methods}
    assert {*re.findall(r"#define CLP_(\w+)_BY_(\w+) 1", HEADER)} == table
    selected = {*re.findall(r"CLP_USES\(([A-Z]\w+), (\w+)\)", HEADER)}
    assert selected == {pair for pair in table if pair[1] != "PORTABLE"}
    built_ins = {
        m.name.upper() for p in PRIMITIVES.values() for m in p.methods if m.kind == "built-in"
    }
    assert {*re.findall(r"CLP_NAMES\(key##_(\w+)\)", HEADER)} == built_ins


def test_no_macro_of_a_programs_can_clash_with_a_name_in_the_header():
    code = re.sub(r"/\*.*?\*/", "", HEADER, flags=re.DOTALL)
    declared = re.findall(r"\b(?:T|u?int|ulong|float|double|char4) \*?([a-z]\w*)", code)
    declared += re.findall(r", ([a-z]\w*) = ", code)
    # That one is a macro's parameter.
    assert {name for name in declared if not name.startswith("clp_")} == {"name"}


def test_the_minimal_set_has_all_that_the_header_reads():
    minimal = {variable(key) for key, field in catalog.VALUES.items() if covers("minimal", field)}
    read = {*re.findall(r"CLINFO_PLUS_\w+[A-Z0-9]\b", HEADER)} - {"CLINFO_PLUS_CL"}
    assert {name.partition("_CL_STD")[0] for name in read} <= minimal
    keys = (f"primitives.{name}.{part}" for name in PRIMITIVES for part in ("method", "fallback"))
    assert {*map(variable, keys)} <= minimal


def test_the_fallback_is_the_best_method_that_needs_no_newer_language():
    def found(**options):
        contests = dict.fromkeys(PRIMITIVES, contest()) | {"group_sum": contest(**options)}
        findings = infer(contests, "method")
        keys = "group_sum.method", "group_sum.fallback", "dot4.fallback", "options"
        return [findings[f"primitives.{key}"].value for key in keys]

    gains = {"standard": 7, "sub_groups": 1.1, "serial": 2}
    assert found(**gains, newer=["standard"]) == ["standard", "serial", "portable", "-cl-std=CL2.0"]
    assert found(**gains, newer=["standard", "serial"])[1] == "portable"
    assert found(**gains, newer=["sub_groups"]) == ["standard", None, None, None]


def test_the_fastest_right_method_wins_if_it_is_clearly_faster():
    assert chosen("group_sum", ptx=3.5, standard=1.6, serial=0.3) == "ptx"
    assert chosen("group_sum", wrong=["ptx"], ptx=3.5, standard=1.6) == "standard"
    assert chosen("group_sum", sub_groups=1.5, serial=6) == "serial"
    assert chosen("group_sum", sub_groups=2.05, serial=1.8) == "serial"  # as under Intel's runtime
    assert chosen("group_sum", standard=1.1) == "portable"
    assert chosen("group_sum", serial=1.2) == "serial"  # as under PoCL
    assert chosen("group_sum", serial=0.88) == "portable"  # as under Mesa
    assert chosen("dot4", wrong=["portable"]) is None


@pytest.mark.parametrize("gains", [{"ptx": 1}, {"standard": 1}, {"amdgcn": 4, "standard": 4}])
def test_a_near_tie_does_not_flip_the_choice(gains):
    noise = random.Random(1)
    noisy = ({m: gain * noise.uniform(0.95, 1.05) for m, gain in gains.items()} for _ in range(200))
    assert len({chosen("dot4", **each) for each in noisy}) == 1


@pytest.mark.parametrize("primitive", PRIMITIVES)
def test_noise_never_changes_the_last_choice_whatever_the_true_speeds(primitive):
    noise, choices = random.Random(1), set()
    others = [method.name for method in PRIMITIVES[primitive].methods[:-1]]
    for _ in range(3000):
        true = {method: 2 ** noise.uniform(-0.5, 1.5) for method in noise.sample(others, 2)}
        first, second = (
            {method: gain * noise.uniform(0.95, 1.05) for method, gain in true.items()}
            for _ in range(2)
        )
        choices.add(choice := chosen(primitive, **first))
        assert chosen(primitive, choice, **second) == choice, (first, second)
    assert choices == {*others, "portable"}


def test_the_last_choice_stays_until_it_is_clearly_worse():
    assert chosen("group_sum", "standard", standard=1.25) == "standard"
    assert chosen("group_sum", "portable", standard=1.35) == "portable"
    assert chosen("group_sum", "portable", standard=2) == "standard"
    assert chosen("group_sum", "standard", standard=0.89) == "portable"
    assert chosen("atomic_add_float", "standard", standard=0.89) == "standard"
    assert chosen("atomic_add_float", "standard", standard=0.7) == "portable"


def test_stable_options_have_no_timing_and_all_that_the_header_needs(host):
    found = {"primitives.group_sum.method": "standard", "primitives.options": "-cl-std=CL2.0"}
    host.drivers.script["primitives.method"] = Result(
        {k: Finding.measured(v, "") for k, v in found.items()}
    )
    host.probe()
    stable, every = (
        host.run("export", "options", *more).out.split() for more in (["--stable"], [])
    )
    assert stable == clinfo_plus.load().device().build_options(stable=True)
    assert {*stable} - {*every} == {"-cl-std=CL2.0"}
    assert "-DCLINFO_PLUS_PRIMITIVES_GROUP_SUM_METHOD_STANDARD=1" in stable
    assert "-DCLINFO_PLUS_LOCAL_MEMORY_PADDING_FLOAT=1" in stable
    for form in ("options", "header", "sh", "json"):
        said = host.run("export", form, "--stable").out.upper().partition('"PROBE": {')[0]
        assert not [
            word for word in ("GBPS", "FLOPS", "LATENCY", "_SLOWDOWN", "TILE_ROWS") if word in said
        ]


def test_like_cards_have_the_same_minimal_options_and_at_most_twenty(twins):
    found = {
        f"primitives.{n}.{part}": "portable" for n in PRIMITIVES for part in ("method", "fallback")
    }
    found["primitives.options"] = "-cl-std=CL3.0"
    script = {key: Finding.measured(value, "") for key, value in found.items()}
    twins.drivers.script["primitives.method"] = Result(script)
    twins.drivers.script["atomics"] = Result({"atomics.int64": Finding.measured(True, "")})
    twins.probe("--force")

    def options(*more):
        cards = (d.id for d in clinfo_plus.load().devices if d.type == "gpu")
        return [twins.run("export", "options", "--device", id, *more).out.split() for id in cards]

    (first, second), stable = options("--minimal"), options("--stable")
    assert first == second == clinfo_plus.load().device().build_options(minimal=True)
    assert stable[0] != stable[1]
    assert len(first) == 19
    assert {*first} < {*stable[0]} and all(option.startswith("-D") for option in first)
    for macro in (
        "SIMD_GROUP_SIZE=32",
        "LOCAL_MEMORY_PADDING_FLOAT=1",
        "FP64_EXTENSION_CL_KHR_FP64=1",
    ):
        assert f"-DCLINFO_PLUS_{macro}" in first
    assert "-DCLINFO_PLUS_PRIMITIVES_OPTIONS_CL_STD_CL3_0=1" in first


@pytest.mark.parametrize("form", ["sh", "make", "cmake", "header", "json"])
def test_each_export_for_programs_can_be_minimal(probed, form):
    said = probed.run("export", form, "--minimal").out.upper().partition('"PROBE": {')[0]
    assert "BANK_BYTES" in said
    assert not [word for word in ("GBPS", "PREFERRED_MULTIPLE", "SPEEDUP") if word in said]


def test_an_export_for_monitors_cannot_be_minimal(probed):
    assert "is for monitors" in probed.run("export", "nfd", "--minimal", expect=2).err


def test_include_dir_holds_the_kernels(cli):
    assert cli("include-dir").out == clinfo_plus.include_dir() + "\n"
    kernels = {path.name for path in Path(clinfo_plus.include_dir()).glob("*.cl")}
    assert kernels == {"clinfo_plus.cl", "clp_transpose.cl", "clp_reduce.cl"}
