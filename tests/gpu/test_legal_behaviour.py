"""Contraction, denormals and filter weights on this machine's first GPU."""

import pytest

from tests.support.gpu import GPU
from tests.support.machine import Machine, values

NVIDIA_DRIVER = {"math.contraction": "any", "math.denormals": True, "images.filter_bits": 8}


@pytest.fixture(scope="module")
def gpu(tmp_path_factory):
    """The fixture of test_gpu.py would make a second full probe for this module."""
    machine = Machine(tmp_path_factory.mktemp("legal")).use_real_drivers()
    machine.run("probe", "--device", GPU, *(f"--only={key}" for key in NVIDIA_DRIVER))
    return next(device for device in machine.devices if device["status"] != "skipped")


def test_each_behaviour_has_a_value_or_a_reason(gpu):
    assert gpu["status"] == "valid"
    for key, found in values(gpu, NVIDIA_DRIVER).items():
        assert found is not None or gpu["evidence"][key]["reason"]
    assert gpu["images"]["supported"] or gpu["images"]["filter_bits"] is None


def test_nvidias_driver_fuses_anywhere_keeps_denormals_and_filters_with_8_bits(gpu):
    if gpu["platform"] != "NVIDIA CUDA":
        pytest.skip("the driver is not NVIDIA's")
    assert values(gpu, NVIDIA_DRIVER) == NVIDIA_DRIVER
    assert gpu["evidence"]["math.denormals"]["reported"] is True
