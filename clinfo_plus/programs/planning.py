"""Working out which drivers a program gets, and the variables that show it just those."""

import os
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from clinfo_plus.errors import DeviceError
from clinfo_plus.host import discovery, libraries, sharing
from clinfo_plus.host.watcher import Watcher
from clinfo_plus.inventory import conflicts
from clinfo_plus.inventory.listing import Listing
from clinfo_plus.profile import cards
from clinfo_plus.profile.model import WENT_DOWN, Entry, Together
from clinfo_plus.programs.choice import Choice
from clinfo_plus.programs.hiding import Hiding
from clinfo_plus.programs.outlook import Outlook
from clinfo_plus.programs.setup import Setup, Wish, as_data
from clinfo_plus.programs.storage import Memory, Remembered


def remembered(wish: Wish, memory: Memory, key: str, watcher: Watcher) -> Setup:
    """The ranks of a job start together, and only one of them needs to ask the drivers."""

    def work() -> Any:
        outlook = Outlook(wish, memory, watcher)
        choice = Choice(wish, outlook, watcher)
        try:
            first = choice.device()
        except DeviceError as error:
            # Or each rank in turn would wait for a driver that hangs.
            return str(error)
        outlook.notes += choice.notes
        found, inquiry = _setup(wish, first, outlook), outlook.inquiry
        if not choice.is_a_last_resort:
            value = [as_data(outlook.registrations), *found]
            memory.put(key, Remembered(value, inquiry.until, inquiry.files))
        return found

    lock = memory.path(key, ".lock")
    result = sharing.once(lock, work, watcher.pulse)[0] if lock else work()
    if isinstance(result, str):
        raise DeviceError(result)
    return Setup(*result)


def _setup(wish: Wish, first: Entry, outlook: Outlook) -> Setup:
    usable = outlook.candidates.usable

    def rank(listing: Listing) -> tuple[bool, bool, bool]:
        """After the first device's driver come those with GPUs. Interpreters are last."""
        devices = [entry for entry in listing.devices if entry in usable]
        lacks_gpu = all(entry.type != "gpu" for entry in devices)
        return first not in devices, lacks_gpu, all(map(cards.is_interpreter, devices))

    working = sorted((e for e in outlook.listings if any(d in usable for d in e.devices)), key=rank)
    shown = _without_conflicts(working if wish.all else working[:1], outlook)
    hiding = Hiding(outlook)
    hiding.arrange(first, shown, alone=wish.device is not None and not wish.all)
    return Setup(
        [_name(listing, outlook.environment) for listing in shown],
        outlook.config.environment,
        outlook.repairs | hiding.masks,
        [*outlook.notes, *hiding.notes, *_bundled(shown, outlook)],
    )


def _without_conflicts(wanted: Sequence[Listing], outlook: Outlook) -> list[Listing]:
    shown = [*wanted]
    while len(shown) > 1 and (found := _together(shown, outlook)):
        if not (culprits := [each for each in shown[1:] if each.driver.library in found.conflict]):
            break
        shown.remove(culprits[-1])
        outlook.notes.append(
            f"leaving out {culprits[-1].driver.library}: {conflicts.describe(found)}"
        )
    return shown


def _together(shown: Sequence[Listing], outlook: Outlook) -> Together | None:
    known, drivers = outlook.profile.together, [each.driver for each in shown]
    if known and known.conflict:
        # After the machine went down, no two of those drivers are tried together again.
        enough = 2 if known.reason == WENT_DOWN else len(known.conflict)
        if sum(driver.library in known.conflict for driver in drivers) >= enough:
            return known
    return outlook.inquiry.together(drivers, outlook.environment)


def _bundled(shown: Sequence[Listing], outlook: Outlook) -> Iterator[str]:
    place = discovery.bundled_registry()
    for driver in (each.driver for each in outlook.listings if each not in shown):
        if place and os.path.dirname(driver.registered_in or "") == place:
            yield f"{driver.library} cannot be hidden from the pyopencl that it came with"


def _name(listing: Listing, environment: Mapping[str, str]) -> str:
    """As it is registered if that finds the same file, since a 32-bit program needs another."""
    name, path = listing.driver.library, listing.driver.path or ""
    search = libraries.search_path(environment)
    portable = all(map(os.path.isabs, [name] if "/" in name else search))
    return name if portable and libraries.resolve(name, search) == path else path
