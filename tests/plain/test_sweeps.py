"""The sweeps' tables: their references against known values, and the ranges that they allow."""

import collections
import math

import numpy as np
import pytest

from clinfo_plus.audit_tests import sweep
from clinfo_plus.sweeps import allowed, cases, program
from clinfo_plus.sweeps.cases import Requirements
from tests.support.audit_kernels import written

INF, NAN, FULL = math.inf, math.nan, Requirements()
EMBEDDED = Requirements(denormals=False, embedded=True)


def accepts(key, arguments, result, device=FULL):
    case = cases.everything()[key]
    given = [np.array([[x]], kind.dtype) for x, kind in zip(arguments, case.arguments, strict=True)]
    ends = cases.allowed_for(case, given, device)
    judged = sweep.Result(key, "", 0, 1, True, given, *ends)
    return not sweep.is_wrong(judged, np.array([[result]], case.result.dtype)).any()


@pytest.mark.parametrize(
    ("key", "arguments", "right", "wrong"),
    [
        ("mad_sat uint", (2**32 - 1, 1, 7), 2**32 - 1, 6),
        ("mad_sat long", (-2, 1, -1), -3, -(2**63)),
        ("mul_hi long", (-(2**63), 3), -2, -1),
        ("operator_divide int", (-7, 2), -3, -4),
        ("operator_shift_left char", (1, 9), 0, 2),
        ("rotate uchar", (0x81, 9), 0x03, 0x02),
        ("convert_float_rtz int", (2**24 + 3,), 2**24 + 2, 2**24 + 4),
        ("convert_float long", (2**55 + 2**31 + 1,), 2**55 + 2**32, 2**55),
        ("convert_uchar_sat_rte float", (254.5,), 254, 255),
        ("vstore_half_rtz float", (1e6,), 65504, INF),
        ("vstore_half float", (65520,), INF, 65504),
        ("tanpi float", (1,), -0.0, 0.0),
        ("powr float", (1, INF), NAN, 1),
        ("pow float", (1, NAN), 1, NAN),
        ("fract float", (-1e-20,), 1 - 2**-24, 1),
        ("remquo float stored", (-10, 4), -2, -3),
        ("exp2 float", (1,), 2 + 3 * 2**-22, 2 + 4 * 2**-22),
        ("cos float", (0,), 1, 1 + 2**-23),
        ("normalize float", (0,), 0, NAN),
        ("normalize double", (-INF,), -1, NAN),
        ("sqrt double", (2,), math.sqrt(2), math.nextafter(math.sqrt(2), 2)),
    ],
)
def test_the_right_result_passes_and_its_neighbour_does_not(key, arguments, right, wrong):
    assert accepts(key, arguments, right) and not accepts(key, arguments, wrong)


def test_only_a_device_that_says_so_may_flush_or_round_towards_zero():
    flushed, truncated = ((1e-30, 1e-10), 0), ((1, 1.5 * 2**-24), 1)
    for key, (arguments, result) in {"multiply": flushed, "add": truncated}.items():
        assert not accepts(f"operator_{key} float", arguments, result)
        assert accepts(f"operator_{key} float", arguments, result, EMBEDDED)


def test_what_the_specification_leaves_to_the_driver_is_not_tested():
    everything = cases.everything()
    assert not {"mad double", "mix double", "smoothstep double"} & everything.keys()
    for name in ("mad", "mix", "smoothstep", "dot", "length", "fast_normalize"):
        assert everything[f"{name} float"].lack(EMBEDDED) and not everything[f"{name} float"].lack(
            FULL
        )


@pytest.mark.parametrize("dtype", [np.float16, np.float32])
def test_rounding_to_nearest_agrees_with_the_hosts(dtype):
    random = np.random.default_rng(0)
    values = random.normal(size=9999) * 2.0 ** random.integers(-160, 140, 9999)
    with np.errstate(all="ignore"):
        ours = allowed.rounded(values.astype(allowed.Exact), dtype, np.rint)
        assert ours.tobytes() == values.astype(dtype).tobytes()


def test_no_case_hides_another_and_each_can_fail():
    rows = (row for table in cases.TABLES.values() for row in table.sweeps())
    assert sum(len(row.widths) for row in rows) == len(cases.everything())
    for chosen in cases.programs([*cases.everything().values()]):
        for kernel in program.program(chosen, FULL, slow=True).kernels:
            assert [each.key for each in kernel.results if each.free.all()] == []


def test_each_hand_written_test_has_a_sentence_a_source_a_rule_and_a_name_of_its_own():
    tests = [*written()]
    names = [name for name, _ in tests] + [*{c.sweep.name for c in cases.everything().values()}]
    assert len(tests) >= 30 and max(collections.Counter(names).values()) == 1
    for _, test in tests:
        assert test.__doc__.endswith(".") and test.REPORTED_IN and test.RULE
