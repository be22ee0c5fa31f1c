"""Which method clinfo_plus.cl gets, and the options that tell it."""

import random
from pathlib import Path

import pytest

import clinfo_plus
from clinfo_plus.probes.primitives.inference import choose
from clinfo_plus.profile.model import Finding
from clinfo_plus.profile.protocol import Result


def chosen(primitive, earlier=None, wrong=(), **gains):
    speeds = {"portable": 1.0, **gains}
    flaws = {method: "wrong" if method in wrong else None for method in speeds}
    return choose(primitive, {"flaws": flaws, "speeds": speeds, "earlier": earlier})


def test_the_fastest_right_method_wins_if_it_is_clearly_faster():
    assert chosen("group_sum", ptx=3.5, standard=1.6, serial=0.3) == "ptx"
    assert chosen("group_sum", wrong=["ptx"], ptx=3.5, standard=1.6) == "standard"
    assert chosen("group_sum", sub_groups=1.5, serial=6) == "serial"
    assert chosen("group_sum", serial=1.1) == "portable"
    assert chosen("dot4", wrong=["portable"]) is None


@pytest.mark.parametrize("gains", [{"ptx": 1}, {"standard": 1}, {"amdgcn": 4, "standard": 4}])
def test_a_near_tie_does_not_flip_the_choice(gains):
    noise = random.Random(1)
    noisy = ({m: gain * noise.uniform(0.95, 1.05) for m, gain in gains.items()} for _ in range(200))
    assert len({chosen("dot4", **each) for each in noisy}) == 1


def test_the_last_choice_stays_until_it_is_clearly_worse():
    assert chosen("group_sum", "serial", serial=1.25) == "serial"
    assert chosen("group_sum", "portable", serial=1.35) == "portable"
    assert chosen("group_sum", "portable", serial=2) == "serial"
    assert chosen("group_sum", "serial", serial=0.89) == "portable"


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


def test_include_dir_holds_the_kernel_header(cli):
    assert cli("include-dir").out == clinfo_plus.include_dir() + "\n"
    assert Path(clinfo_plus.include_dir(), "clinfo_plus.cl").is_file()
