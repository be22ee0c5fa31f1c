"""Which entries are one card, and which device is the default."""

import pytest

from clinfo_plus.profile import cards, query
from clinfo_plus.profile.model import Entry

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
