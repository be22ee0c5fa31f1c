"""Cards, and the default device.

An entry is one device under one driver, so a card that two drivers list has two entries.
"""

import itertools
import re
from collections.abc import Sequence

from clinfo_plus.profile import query
from clinfo_plus.profile.model import Entry

_AMD = 0x1002
_INTERPRETERS = ("Oclgrind",)  # by platform


def same_card(one: Entry, other: Entry) -> bool:
    """Whether two drivers' entries are one card. One driver's devices are always different."""
    return bool(_likeness(one, other))


def _likeness(one: Entry, other: Entry) -> int:
    """How sure it is that they are one card, from 0 for not at all."""
    if one.driver == other.driver:
        return 0
    addressed = one.pci_address and other.pci_address
    if addressed or (one.uuid and other.uuid):
        # The address comes first, since Intel's older drivers give twins one UUID.
        return 3 * (one.pci_address == other.pci_address if addressed else one.uuid == other.uuid)
    # Without an address, counting two would be the worse mistake.
    if not one.type == other.type != "cpu":
        return 0
    if _names(one) & _names(other):
        return 2
    # ROCm names the chip and Mesa the product, and on RDNA ROCm counts compute units in pairs.
    few, many = sorted(entry.reported.get("compute_units", 0) for entry in (one, other))
    amd = one.reported.get("vendor_id") == other.reported.get("vendor_id") == _AMD
    return int(amd and one.platform != other.platform and many in (few, 2 * few))


def _names(entry: Entry) -> set[str]:
    names = entry.name, entry.reported.get("board_name") or entry.name
    return {_plain(name).removeprefix("Mesa ") for name in names}


def is_same_device(known: Entry, listed: Entry) -> bool:
    """Whether a driver lists the device that it once did. An upgrade may rename a card."""
    if (known.uuid, known.pci_address) != (listed.uuid, listed.pci_address):
        return False
    if known.uuid or known.pci_address:
        return known.type != "cpu" or known.name == listed.name
    # With nothing but its place to know it by, a twin must not stand in for one that has gone.
    return (known.name, known.position) == (listed.name, listed.position)


def twin(entry: Entry, devices: Sequence[Entry]) -> Entry | None:
    """Another card of the same model under the same driver, whose values are current."""
    alike = (e for e in devices if (e.driver, e.name) == (entry.driver, entry.name))
    return next((e for e in alike if e.id != entry.id and query.is_trusted(e)), None)


def model_name(entry: Entry) -> str:
    """The name without its brackets, which hold trade marks and versions of software."""
    return _plain(entry.name)


def _plain(name: str) -> str:
    return " ".join(re.sub(r"\(.*?\)", " ", name).split())


def title(entry: Entry, *, plain: bool = False) -> str:
    """The name for people. ROCm gives every model with one chip the name of that chip."""
    name, board = model_name(entry) if plain else entry.name, entry.reported.get("board_name")
    return f"{board} [{name}]" if board and _plain(board) != model_name(entry) else name


def cards(devices: Sequence[Entry]) -> list[list[Entry]]:
    """The entries, grouped by card. The surest pairs are made first."""
    card_of = {index: [index] for index in range(len(devices))}
    pairs = (
        (-likeness, first, second)
        for (first, one), (second, other) in itertools.combinations(enumerate(devices), 2)
        if (likeness := _likeness(one, other))
    )
    for _, first, second in sorted(pairs):
        both = sorted(card_of[first] + card_of[second])
        drivers = {devices[index].driver for index in both}
        addresses = {devices[index].pci_address for index in both} - {None}
        if len(drivers) == len(both) and len(addresses) <= 1:
            card_of |= dict.fromkeys(both, both)
    return [[devices[n] for n in card] for index, card in card_of.items() if card[0] == index]


def is_interpreter(entry: Entry) -> bool:
    """Such a device is for debugging, and thousands of times slower than a real one."""
    return entry.platform in _INTERPRETERS


def default(devices: Sequence[Entry]) -> Entry | None:
    """The best GPU that is or once was valid, under its best driver; else any GPU.

    Without a GPU, it is the first working device that is no interpreter.
    Nothing here depends on a timing. A GPU that breaks stays the default, so that programs get an
    error and not another device's values.
    """
    gpus = cards([entry for entry in devices if entry.type == "gpu"])
    if not gpus:
        return min(devices, key=_drawbacks, default=None)
    return max(max(gpus, key=_card_rank), key=_driver_rank)


def _drawbacks(entry: Entry) -> tuple[bool, ...]:
    # An entry with no type is one that its driver would not describe.
    left_out, nameless = entry.status == "skipped", entry.type == "custom"
    return nameless, left_out, is_interpreter(entry), entry.status != "valid"


def _has_worked(entry: Entry) -> bool:
    return entry.status == "valid" or (entry.probe.once_valid and entry.status != "skipped")


def _card_rank(card: Sequence[Entry]) -> tuple[bool, bool, int]:
    sharing = {entry.reported.get("unified_memory") for entry in card}
    # Mesa calls AMD's integrated GPUs discrete. They have few compute units, though.
    units = max(entry.reported.get("compute_units", 0) for entry in card)
    return any(map(_has_worked, card)), False in sharing and True not in sharing, units


def _driver_rank(entry: Entry) -> tuple[bool, bool, bool, bool]:
    valid = entry.status == "valid"
    return valid, _has_worked(entry), entry.status != "skipped", bool(entry.value("fp64.supported"))
