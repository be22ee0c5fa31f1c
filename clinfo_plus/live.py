"""Questions about a caller's pyopencl objects. Only a caller who has one imports this."""

from typing import Any

import pyopencl as cl

from clinfo_plus.device import queries
from clinfo_plus.errors import NotFoundError, StaleProfileError
from clinfo_plus.host import libraries
from clinfo_plus.profile.model import Entry, Survey


def entry_for(survey: Survey, device: Any) -> Entry:
    live = queries.describe(device, 0)
    kin = [e for e in survey.devices if (e.platform, e.type) == (live.platform, live.type)]
    if live.uuid or live.pci_address:
        kin = [e for e in kin if (e.uuid, e.pci_address) == (live.uuid, live.pci_address)]
    twins = [entry for entry in kin if entry.name == live.name]
    # Drivers rename their devices from one version to the next.
    for entry in twins or kin:
        driver = survey.driver_of(entry)
        replaced = driver and libraries.changed(driver.files)
        if replaced or entry.driver_version != live.driver_version:
            raise StaleProfileError(
                f"the driver of {live.name} has changed since it was probed. "
                "Run `clinfo-plus probe`."
            )
    if not twins:
        raise NotFoundError(f"the profile has no {live.name}. Run `clinfo-plus probe`.")
    if len(twins) == 1:
        return twins[0]

    # Twins with no address are told apart by their order, if all of them are in view.
    peers = [peer for peer in device.platform.get_devices() if _alike(peer, live)]
    if len(peers) != len(twins) or device not in peers:
        raise NotFoundError(
            f"the profile has {len(twins)} of {live.name} and the driver now shows {len(peers)}, "
            "with no address to tell them apart. Name one by its id."
        )
    return sorted(twins, key=lambda entry: entry.position)[peers.index(device)]


def _alike(device: Any, live: Entry) -> bool:
    other = queries.describe(device, 0)
    return (other.name, other.uuid, other.pci_address) == (live.name, live.uuid, live.pci_address)


def kernel_limits(kernel: Any, entry: Entry) -> tuple[int, list[int]]:
    """The kernel's largest group on the entry's device, and its required group if it has one."""
    devices = kernel.get_info(cl.kernel_info.CONTEXT).devices
    if len(devices) > 1:
        devices = [d for d in devices if queries.describe(d, 0).name == entry.name] or devices
    info = cl.kernel_work_group_info
    limit = min(kernel.get_work_group_info(info.WORK_GROUP_SIZE, device) for device in devices)
    required = kernel.get_work_group_info(info.COMPILE_WORK_GROUP_SIZE, devices[0])
    return max(limit, 1), list(required) if all(required) else []
