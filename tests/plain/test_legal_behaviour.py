"""Contraction, denormals and filter weights, inferred from the answers of simulated devices."""

import numpy as np
import pytest

from clinfo_plus.probes.float_arithmetic import inference as arithmetic
from clinfo_plus.probes.image_filter import inference as filtering

CONTRACTION, DENORMALS = "math.contraction", "math.denormals"
TRUE_WEIGHTS = np.array(filtering.FRACTIONS)


def to_nearest(exact):
    return exact.astype(np.float32).astype(float)


def towards_zero(exact):
    fraction, exponent = np.frexp(exact)
    return np.ldexp(np.trunc(fraction * 2**24), exponent - 24)


def flush(numbers):
    return np.where(abs(numbers) < 2.0**-126, 0.0, numbers)


def keep(numbers):
    return numbers


def answers(fused=(), rounding=to_nearest, operands=keep, results=keep):
    """Doubles hold all of these sums and products exactly."""
    found = {}
    for form, rows in arithmetic.OPERANDS.items():
        a, b, c = operands(np.array(rows, np.uint32).view(np.float32).astype(float).T)
        product = a * b if form in fused else rounding(a * b)
        result = {"product": product, "sum": a + b}.get(form, product + c)
        found[form] = results(rounding(result)).astype(np.float32).view(np.uint32).tolist()
    return found


def infer(found, claimed=True):
    return arithmetic.infer({"answers": found, "claimed": claimed})


@pytest.mark.parametrize("rounding", [to_nearest, towards_zero])
@pytest.mark.parametrize(
    ("fused", "truth"),
    [
        ((), "none"),
        (("expression",), "expression"),
        (("expression", "statements"), "any"),
        (("statements",), None),
        (("expression", "statements", "unfusable"), None),
    ],
)
def test_contraction_is_named_only_if_a_rule_fits_and_the_control_holds(fused, truth, rounding):
    found = infer(answers(fused, rounding))
    assert (found[CONTRACTION].value, found[DENORMALS].value) == (truth, True)


@pytest.mark.parametrize(
    ("operands", "results", "truth", "partly"),
    [
        (keep, keep, True, False),
        (flush, flush, False, False),
        (flush, keep, False, True),
        (keep, flush, False, True),
    ],
)
def test_denormals_count_as_kept_only_if_all_are(operands, results, truth, partly):
    found = infer(answers(operands=operands, results=results))[DENORMALS]
    assert (found.value, found.claim, bool(found.reason)) == (truth, True, partly)


def test_denormals_that_are_kept_without_a_promise_are_explained():
    found = infer(answers(), claimed=False)[DENORMALS]
    assert (found.value, found.claim) == (True, False)
    assert "does not promise" in found.reason


@pytest.mark.parametrize("answer", [lambda a: a, lambda a: 0], ids=["untouched", "zeros"])
def test_a_kernel_that_computes_nothing_gives_no_value(answer):
    found = {form: [answer(row[0]) for row in rows] for form, rows in arithmetic.OPERANDS.items()}
    assert all(not finding.known and finding.reason for finding in infer(found).values())


@pytest.mark.parametrize("form", arithmetic.FORMS)
def test_one_wrong_bit_costs_only_its_own_value(form):
    found = answers(["expression"])
    found[form][1] ^= 1
    truth = ["expression", None] if form in ("product", "sum") else [None, True]
    assert [finding.value for finding in infer(found).values()] == truth


def filter_bits(weights):
    samples = {"weights": weights.astype(np.float32).tolist(), "flaw": None}
    return filtering.infer(samples)["images.filter_bits"]


@pytest.mark.parametrize("rounding", [np.round, np.floor, np.ceil])
def test_a_weight_has_its_bits_however_it_is_rounded(rounding):
    widths = [*range(1, 24)]
    assert [filter_bits(rounding(TRUE_WEIGHTS * 2**n) / 2**n).value for n in widths] == widths


def test_a_coordinate_that_is_rounded_twice_changes_nothing():
    assert filter_bits(np.floor(np.round(TRUE_WEIGHTS * 4096) / 16) / 256).value == 8


@pytest.mark.parametrize("bits", [8, 23])
def test_rounding_in_the_filters_own_arithmetic_changes_nothing(bits):
    noise = np.random.default_rng(1).integers(-1, 2, len(TRUE_WEIGHTS)) * 2.0**-24
    assert filter_bits(np.round(TRUE_WEIGHTS * 2**bits) / 2**bits + noise).value == bits


def test_every_coordinate_is_exact_as_a_float():
    assert np.array_equal((0.5 + TRUE_WEIGHTS).astype(np.float32), 0.5 + TRUE_WEIGHTS)


@pytest.mark.parametrize(
    "weights",
    [
        pytest.param(np.round(TRUE_WEIGHTS), id="nearest"),
        pytest.param(0 * TRUE_WEIGHTS, id="zeros"),
        pytest.param(0 * TRUE_WEIGHTS + 0.25, id="constant"),
        pytest.param(1 - np.round(TRUE_WEIGHTS * 256) / 256, id="reversed"),
        pytest.param(np.round(TRUE_WEIGHTS * 255) / 255, id="steps of 1/255"),
        pytest.param(TRUE_WEIGHTS.astype(np.float16), id="half precision"),
        pytest.param(np.round(TRUE_WEIGHTS * 256 + 2) / 256, id="shifted"),
    ],
)
def test_weights_that_fit_no_model_give_no_value(weights):
    found = filter_bits(weights)
    assert not found.known
    assert found.reason
