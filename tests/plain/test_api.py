"""clinfo_plus.load(), without a live device."""

import math
import pickle
import random
import typing

import numpy as np
import pytest

import clinfo_plus
from clinfo_plus.api import topics
from clinfo_plus.profile import catalog


def test_values_are_attributes(recorded):
    gpu = clinfo_plus.load().device("gpu")
    assert (gpu.simd.group_size, gpu.local_memory.banks, gpu.launch.partial) == (32, 32, False)
    assert (gpu.fp64.extension, gpu.local_memory.padding.float4) == ("cl_khr_fp64", 1)
    assert gpu.launch.partial_options is None
    assert gpu.evidence("reported.compute_units") == {"source": "reported"}
    assert "-DCLINFO_PLUS_SIMD_GROUP_SIZE=32" in gpu.build_options()
    with pytest.raises(AttributeError, match=r"no simd\.width\. Choose from: group_size"):
        _ = gpu.simd.width
    with pytest.raises(AttributeError, match="Did you mean simd"):
        _ = gpu.smid


def test_a_default_stands_in_for_null_and_for_nothing_else(recorded):
    gpu = clinfo_plus.load().device("gpu")
    assert gpu.get("launch.partial_options", "") == ""
    assert gpu.get("launch.partial_options", None) is None
    assert gpu.get("launch.partial", True) is False
    assert (gpu.get("local_memory.banks", default=16), gpu.why) == (32, None)
    with pytest.raises(clinfo_plus.NotFoundError, match="has no value"):
        gpu.get("launch.partial_options")
    with pytest.raises(clinfo_plus.NotFoundError, match=r"Did you mean local_memory\.banks"):
        gpu.get("local_memory.bank", 16)


@pytest.mark.parametrize(
    ("word", "meant"),
    [("banks", "local_memory.banks"), ("SIMD.size", "simd.group_size"), ("warp", ""), ("", "")],
)
def test_a_mistyped_key_gets_a_few_near_names(recorded, word, meant):
    with pytest.raises(clinfo_plus.NotFoundError) as raised:
        clinfo_plus.load().device().get(word)
    names = str(raised.value).partition("Did you mean ")[2].rstrip("?").split(" or ")
    assert len(names) <= 6 and {*names} <= {*catalog.KEYS}
    assert not meant or meant in names


def test_a_printed_topic_shows_its_values(recorded):
    gpu = clinfo_plus.load().device()
    assert str(gpu.fp64) == "fp64(supported=True, extension='cl_khr_fp64')"
    assert "bytes=49152, padding(float=1, double=1, float4=1), " in repr(gpu.local_memory)


def test_an_invalid_device_has_a_name_and_no_values(edit_gpu):
    edit_gpu(lambda gpu: gpu.update(status="invalid", reason="wrong sums"))
    profile = clinfo_plus.load()
    gpu = profile.devices[1]
    assert gpu.name == "NVIDIA H200"
    assert "wrong sums" in repr(gpu.simd)
    for use in (profile.device, gpu.build_options, gpu.to_pyopencl, lambda: gpu.simd.group_size):
        with pytest.raises(clinfo_plus.DeviceError, match="wrong sums"):
            use()


def test_the_annotations_are_the_table_of_fields():
    def annotated(kind, prefix=""):
        for name, hint in typing.get_type_hints(kind).items():
            if isinstance(hint, type) and issubclass(hint, topics.Topic):
                yield from annotated(hint, f"{prefix}{name}.")
            elif not name.startswith("_"):
                yield prefix + name

    assert sorted(annotated(clinfo_plus.Device)) == sorted([*catalog.KEYS, "why"])


def test_a_device_can_be_compared_and_sent_to_another_process(probed):
    profile = clinfo_plus.load()
    device = profile.device()
    assert device in profile.devices
    assert len({device, *profile.devices}) == 1
    copy = pickle.loads(pickle.dumps(device))
    assert (copy, copy.simd.group_size) == (device, 32)
    assert pickle.loads(pickle.dumps(profile)).device() == device
    assert pickle.loads(pickle.dumps(device.local_memory)).padding.float == 1


def test_launch_sizes_pad_to_whole_groups(recorded):
    gpu = clinfo_plus.load().device()
    assert gpu.launch_sizes(29122) == ((29184,), (256,))
    assert gpu.launch_sizes(5) == ((32,), (32,))
    assert gpu.launch_sizes((60, 1001)) == ((64, 1004), (64, 4))
    assert gpu.launch_sizes((1, 1, 1000)) == ((32, 1, 1000), (32, 1, 8))
    with pytest.raises(ValueError, match="above 0"):
        gpu.launch_sizes(0)


@pytest.mark.parametrize(("width", "limit"), [(32, 256), (64, 128), (None, 12), (8, 12), (64, 16)])
def test_launch_sizes_cover_the_work_within_the_limit(edit_gpu, width, limit):
    edit_gpu(lambda gpu: gpu["simd"].update(group_size=width))
    edit_gpu(lambda gpu: gpu["launch"].update(max_group_size=limit))
    gpu, chance = clinfo_plus.load().device(), random.Random(1)
    for _ in range(200):
        items = [chance.randint(1, 10 ** chance.randint(1, 6)) for _ in range(chance.randint(1, 3))]
        padded, group = gpu.launch_sizes(items)
        assert math.prod(group) <= limit
        for count, whole, side in zip(items, padded, group, strict=True):
            assert whole % side == 0
            assert count <= whole < count + side


@pytest.mark.parametrize("kind", ["gpu", "cpu"])
def test_a_group_fits_in_local_memory(edit_gpu, kind):
    edit_gpu(lambda gpu: gpu.update(type=kind))
    edit_gpu(lambda gpu: gpu["launch"].update(max_group_size=1024))
    device, chance = clinfo_plus.load().device(), random.Random(1)
    assert device.launch_sizes(1 << 20, local_bytes=4) == device.launch_sizes(1 << 20)
    assert device.launch_sizes(1 << 20, local_bytes=200)[1] == (128,)
    assert device.launch_sizes(1 << 20, local_bytes=191)[1] == (128,)  # Intel rounds up to 1 KiB
    assert device.launch_sizes(1 << 20, local_bytes=49152)[1] == (1,)
    for _ in range(300):
        items = [chance.randint(1, 10 ** chance.randint(1, 6)) for _ in range(chance.randint(1, 3))]
        each = chance.randint(1, 10 ** chance.randint(1, 4))
        assert math.prod(device.launch_sizes(items, local_bytes=each)[1]) * each <= 49152
    for each, words in ((49153, "has 49152 left"), (-1, "0 or more")):
        with pytest.raises(ValueError, match=words):
            device.launch_sizes(5, local_bytes=each)


def test_launch_sizes_take_numpys_counts_but_not_its_data(recorded):
    gpu = clinfo_plus.load().device()
    assert gpu.launch_sizes(np.array([60, 1001])) == ((64, 1004), (64, 4))
    assert gpu.launch_sizes(np.int64(5)) == gpu.launch_sizes(np.array(5)) == ((32,), (32,))
    for data in (np.ones((2, 2), int), np.ones(1000)):
        with pytest.raises(ValueError, match="give its shape"):
            gpu.launch_sizes(data)


@pytest.mark.parametrize("limit", [4096, 256, 32, 3])
def test_a_cpus_range_is_padded_by_a_quarter_at_most(edit_gpu, limit):
    edit_gpu(lambda gpu: gpu.update(type="cpu"))
    edit_gpu(lambda gpu: gpu["launch"].update(max_group_size=limit))
    cpu, chance = clinfo_plus.load().device(), random.Random(1)
    assert cpu.launch_sizes((258, 258))[0][0] <= 274
    for _ in range(500):
        items = [chance.randint(1, 10 ** chance.randint(1, 5)) for _ in range(chance.randint(1, 3))]
        padded, group = cpu.launch_sizes(items)
        assert math.prod(items) <= math.prod(padded) <= 1.25 * math.prod(items)
        assert math.prod(group) <= limit
        assert len(group) > 1 or group[0].bit_count() == 1


@pytest.mark.parametrize("index", [-2, -1, 2, 200])
def test_a_number_is_an_index_and_nothing_else(edit_gpu, index):
    edit_gpu(lambda gpu: gpu.update(id="h200-1-2"))
    profile = clinfo_plus.load()
    assert profile.device(np.int64(1)).id == "h200-1-2"
    with pytest.raises(clinfo_plus.NotFoundError):
        profile.device(index)


@pytest.mark.parametrize(
    "which", [True, 1.0, b"gpu", ["gpu"], type("Handle", (), {"int_ptr": 1})()]
)
def test_anything_that_names_no_device_is_a_type_error(recorded, which):
    with pytest.raises(TypeError, match="a device is named by"):
        clinfo_plus.load().device(which)


def test_a_path_key_or_range_of_the_wrong_type_is_a_type_error(recorded):
    device, load = clinfo_plus.load().device(), clinfo_plus.load
    calls = (load, 0), (load, b""), (device.get, None), (device.evidence, 3)
    for function, argument in (
        *calls,
        (clinfo_plus.for_device, "gpu"),
        (device.launch_sizes, b"12"),
    ):
        with pytest.raises(TypeError):
            function(argument)


def test_values_cannot_be_changed(probed):
    profile = clinfo_plus.load()
    device = profile.device()

    def everything():
        shape, costs = device.launch.best_shape, device.evidence("launch.best_shape")["cost"]
        return [shape, device.memory.caches[0], device.get("simd.group_sizes"), costs]

    before = pickle.dumps(everything())
    for value in everything():
        value.clear()
    assert pickle.dumps(everything()) == before
    for change in (lambda: setattr(device.simd, "group_size", 1), lambda: delattr(device, "id")):
        with pytest.raises(AttributeError, match="read-only"):
            change()
