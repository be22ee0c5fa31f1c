"""Which entries are one card, and which device is the default."""

import pytest

from clinfo_plus.profile import cards, query
from clinfo_plus.profile.model import Entry
from tests.support.fake_child import CLOVER, NVIDIA, POCL, ROCM, radeon

CPU = Entry("cpu", "EPYC", "cpu", driver="pocl", status="valid")


def gpu(id, driver, address=None, status="valid", units=60, shared=False, **more):
    reported = {"compute_units": units, "unified_memory": shared}
    more = {"name": id, "pci_address": address, "reported": reported, **more}
    return Entry(id=id, type="gpu", driver=driver, status=status, **more)


def default(*devices):
    return query.default_id([CPU, *devices], None)


def broken(entry):
    return entry._replace(status="invalid").with_state(once_valid=True)


@pytest.mark.parametrize("address", ["0000:03:00.0", None])
def test_of_one_cards_drivers_the_working_one_is_the_default(address):
    clover = gpu("clover", "clover", address, "unusable", name="Radeon (navi21, LLVM 15)")
    rusticl = gpu("rusticl", "rusticl", "0000:03:00.0", name="Radeon (radeonsi)")
    assert default(clover, rusticl) == default(broken(clover), rusticl) == "rusticl"


@pytest.mark.parametrize("status", ["unusable", "valid"])
def test_a_ryzens_gpu_yields_to_a_card_though_mesa_calls_it_discrete(status):
    assert default(gpu("ryzen", "mesa", status=status, units=2), gpu("rtx", "nvidia")) == "rtx"


def test_a_card_that_breaks_yields_to_no_other_device():
    integrated = gpu("iris", "neo", units=96, shared=True)
    assert default(integrated, broken(gpu("rtx", "nvidia"))) == "rtx"
    assert default(gpu("rtx", "nvidia", status="unusable")) == "rtx"
    assert default(integrated, gpu("rtx", "nvidia", status="unusable")) == "iris"


def test_with_no_gpu_or_with_a_setting_the_default_is_plain():
    assert default() == query.default_id([gpu("rtx", "nvidia"), CPU], "cpu") == "cpu"


@pytest.mark.parametrize(
    ("one", "other", "count"),
    [
        (("a", "0000:01:00.0", None), ("b", "0000:01:00.0", "u"), 1),
        (("a", None, "u"), ("b", "0000:01:00.0", "u"), 1),
        (("a", "0000:01:00.0", "u"), ("b", "0000:02:00.0", "u"), 2),
        (("a", "0000:01:00.0", "u"), ("a", "0000:01:00.0", "v"), 2),
        (("a", None, None), ("a", None, None), 2),
        (("a", None, None), ("copy of a", None, None), 1),
    ],
    ids=[
        "an address",
        "a UUID",
        "twins with one UUID",
        "parts of a split card",
        "nameless twins",
        "a name",
    ],
)
def test_entries_are_one_card_only_across_drivers(one, other, count):
    entries = [gpu("x", driver, address, uuid=uuid) for driver, address, uuid in (one, other)]
    assert len(cards.cards(entries)) == count


def test_without_a_gpu_the_default_is_a_real_driver_that_works():
    oclgrind = CPU._replace(id="oclgrind", platform="Oclgrind")
    wrong = CPU._replace(id="wrong", status="invalid")
    assert query.default_id([oclgrind, wrong, CPU], None) == "cpu"
    assert query.default_id([oclgrind, CPU._replace(status="skipped")], None) == "oclgrind"


def under_clover(name, units):
    return radeon(name=name, compute_units=units)._replace(pci_address=None, platform="Clover")


@pytest.fixture
def amd(host):
    (host.drivers.vendors / f"{NVIDIA}.icd").unlink()
    return host


@pytest.mark.parametrize(
    ("rocms", "clovers", "on_the_bus", "count"),
    [
        ({"board_name": "AMD Radeon RX 6800"}, ("AMD Radeon RX 6800 (navi21, LLVM 15)", 7), 0, 1),
        ({"compute_units": 30}, ("NAVI21 (navi21, LLVM 15)", 60), 0, 1),
        ({"compute_units": 30}, ("NAVI21", 7), 1, 1),
        ({"compute_units": 48}, ("Radeon RX 580 Series (polaris10)", 36), 2, 2),
    ],
    ids=["by the board", "by its size", "by the bus", "two cards"],
)
def test_one_card_under_rocm_and_clover_counts_once(amd, plug, rocms, clovers, on_the_bus, count):
    amd.drivers.install(ROCM, radeon(**rocms))
    amd.drivers.install(CLOVER, under_clover(*clovers))
    for number in range(on_the_bus):
        plug(f"0000:0{number + 1}:00.0", "0x1002", "amdgpu")
    amd.probe("--quick")
    amd.configure("expect: {gpu: 2}")
    for command in ("status", "check"):
        said = amd.run(command, expect=int(count < 2)).out
        assert ("1 of the 2 expected" in said) == (count == 1)


def test_a_card_is_paired_with_its_own_name_before_one_of_its_size():
    rocms = [radeon(n, board_name=name, compute_units=30) for n, name in enumerate("AB")]
    entries = [e._replace(driver=e.platform) for e in (*rocms, under_clover("B", 60))]
    assert cards.cards(entries) == [entries[:1], entries[1:]]


def test_two_models_of_one_chip_are_told_apart(amd, tmp_path):
    models = "AMD Radeon RX 6800", "AMD Radeon RX 6900 XT"
    amd.drivers.install(ROCM, *(radeon(n, board_name=name) for n, name in enumerate(models)))
    amd.drivers.install(POCL, CPU._replace(id=""))
    amd.probe("--quick")
    assert amd.ids[:2] == ["gfx1030", "gfx1030-2"]
    assert amd.get("id", "--device", "6900") == "gfx1030-2"
    copies = [tmp_path / f"{number}.yaml" for number in range(3)]
    for copy in copies:
        copy.write_bytes(amd.path.read_bytes())
    for said in (amd.run("list").out, amd.run("compare", *copies).out):
        assert [said.count(f"{name} [gfx1030]") for name in models] == [1, 1]
