"""Samples recorded on NVIDIA's GPUs give the findings that are known to be true of them."""

import json

import pytest

from clinfo_plus.device.probes import awkward, bank_model, divergence, lockstep, partial
from tests.support.runtimes import DATA


@pytest.fixture(params=sorted(DATA.glob("*.samples.json")), ids=lambda path: path.name)
def samples(request):
    return json.loads(request.param.read_text())


def test_both_witnesses_say_32(samples):
    assert lockstep.infer(samples["lockstep"]).value == 32
    assert divergence.infer(samples["divergence"]).value == 32


def test_there_are_32_banks_of_4_bytes(samples):
    assert [finding.value for finding in bank_model.infer(samples["banks"]).values()] == [32, 4]


def test_partial_launches_are_refused_and_a_prime_size_is_slow(samples):
    assert partial.infer(samples["partial"])["launch.partial"].value is False
    assert awkward.infer(samples["awkward"]).value > 20
