"""Every kernel compiles for real GPUs, and keeps the instructions that its experiment needs."""

import functools
import re

import pytest

from tests.support.runtimes import DATA, ROOT
from tests.vendors import compilers

SOURCES = ROOT / "clinfo_plus/device"
DOUBLES = "-DUSE_cl_khr_fp64"
SELFTEST = "selftest/transpose.cl selftest/reduce.cl"

# Files and options, as the probes build them.
PROGRAMS = [
    ("basic.cl probes/divergence.cl probes/partial.cl probes/shapes.cl probes/caches.cl", ""),
    ("probes/lockstep.cl probes/banks.cl probes/padding.cl", ""),
    ("probes/fp64.cl probes/fusion.cl", DOUBLES),
    ("probes/compute.cl tuning/arena.cl", "-DT=float -DV=float -DPERIOD=65521"),
    ("probes/functions.cl", "-DORDINARY=divide(x,y) -DNATIVE=native_divide(x,y)"),
    (f"{SELFTEST} selftest/scan.cl", "-DT=int"),
    (SELFTEST, f"-DT=double {DOUBLES}"),
    ("tuning/streams.cl", "-DT=float -DV=float4 -DWIDTH=4"),
    ("tuning/tiled.cl", "-DT=uint -DV=uint4 -DWIDTH=4 -DTILE=64 -DGROUP=256 -DPADDING=1"),
    ("tuning/shuffled.cl", "-DT=uint -DV=uint16 -DWIDTH=16 -DSTREAMING"),
]
# The least count of each instruction. A loop of 16 loads has 16, unless some were merged.
NEEDS = {
    "lockstep": {"local store": 1, "local load": 1},
    "watch_neighbour": {"local store": 1, "local load": 1},
    "diverge": {"divergent loop": 2},
    "read_at_stride": {"local load": 16},
    "chase_at_stride": {"local load": 16},
    "read_float": {"local load": 16},
    "read_double": {"local load": 16},
    "read_float4": {"local load": 16},
    "chase": {"vector load": 64},
    "multiply_add": {"multiply-add": 192},
    "fused": {"multiply-add": 1},
    "reduce": {"barrier": 1},
    "scan": {"barrier": 3},
    "transpose_in_place": {"barrier": 1},
}
LOST_IN_1_0_2 = {
    "radeonsi": {
        "chase: vector load",
        *(f"{name}: local load" for name in NEEDS if name.startswith(("read_", "lockstep"))),
    },
    "rocm": {"chase: vector load"},
    "ocloc": set(),
}


def source(*paths):
    return "".join(path.read_text() for path in (SOURCES / "prelude.cl", *paths))


def built(compiler, programs):
    """Each kernel's name, with one of its listings."""
    results = compiler.build(programs)
    assert [result for result in results if isinstance(result, compilers.BuildError)] == []
    return [(name, code) for result in results for name in result for code in result[name]]


def shortfalls(compiler, kernels):
    return {
        f"{name}: {instruction}"
        for name, code in kernels
        for instruction, least in NEEDS.get(name, {}).items()
        if compiler.count(instruction, code) < least
    }


@functools.cache
def written():
    """The name of every kernel in the product."""
    text = "".join(path.read_text() for path in SOURCES.rglob("*.cl"))
    return {
        *re.findall(r"kernel [^;{]*?void (\w+)", text),
        *re.findall(r"\nREAD_TILE\((\w+)", text),
    }


@pytest.fixture(params=compilers.ALL, ids=lambda compiler: compiler.name)
def compiler(request):
    return request.param


def test_the_list_of_programs_has_every_file():
    listed = {SOURCES / name for files, _ in PROGRAMS for name in files.split()}
    assert listed == set(SOURCES.rglob("*.cl")) - {SOURCES / "prelude.cl"}


def test_every_kernel_compiles_and_keeps_what_it_needs(compiler):
    programs = [
        (source(*(SOURCES / name for name in files.split())), options)
        for files, options in PROGRAMS
        if compiler.doubles or DOUBLES not in options
    ]
    kernels = built(compiler, programs)
    absent = {"name"} if compiler.doubles else {"name", "arithmetic", "fused"}
    assert written() - {name for name, _ in kernels} == absent
    assert shortfalls(compiler, kernels) == set()


def test_kernels_that_rest_on_volatile_or_on_luck_are_caught(compiler):
    """These are the kernels of release 1.0.2, which measured a width of 1 under Mesa."""
    kernels = built(compiler, [(source(*sorted(DATA.glob("kernels-1.0.2/*.cl"))), "")])
    vendor = compiler.name.partition("-")[0]
    assert shortfalls(compiler, kernels) == LOST_IN_1_0_2[vendor]
