"""Devices that a variable hides. Each is shown by asking the driver again without it."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from clinfo_plus.diagnosis import gpus
from clinfo_plus.diagnosis.scene import Diagnosis, Scene, settings
from clinfo_plus.host import families, job, rusticl
from clinfo_plus.inventory.listing import Listing
from clinfo_plus.profile import cards
from clinfo_plus.profile.model import Entry


class Hidden(NamedTuple):
    devices: Sequence[Entry]
    diagnosis: Diagnosis


def hidden(scene: Scene) -> list[Hidden]:
    sound = [each for each in scene.listings if each.driver.status != "failed"]
    found = [hidden for each in sound for hidden in _by_hiding(each, scene)]
    known = [*scene.devices, *(entry for each in found for entry in each.devices)]
    missing = [gpu for gpu in gpus.unclaimed(known) if gpu.gallium]
    for listing in (each for each in scene.under("rusticl") if missing and each in sound):
        found += _by_rusticl(listing, missing, scene)
    return found


def _gained(listing: Listing, environment: Mapping[str, str], scene: Scene) -> list[Entry]:
    def identity(entry: Entry) -> object:
        return entry.name, entry.uuid, entry.pci_address

    found = [*scene.ask(listing, environment).devices]
    for entry in listing.devices:
        if twin := next((each for each in found if identity(each) == identity(entry)), None):
            found.remove(twin)
    return found


def _by_hiding(listing: Listing, scene: Scene) -> Iterator[Hidden]:
    def without(*names: str) -> dict[str, str]:
        return {name: value for name, value in scene.environment.items() if name not in names}

    read = families.selection(listing.driver.library, scene.environment)
    names = [name for name in read if name in families.HIDING]
    if not (names and (devices := _gained(listing, without(*names), scene))):
        return
    if len(names) > 1:
        names = [name for name in names if _gained(listing, without(name), scene)] or names
    count = f"{len(devices)} of the {len(devices) + len(listing.devices)} devices"
    problem = f"{settings(names, scene.environment)} hides {count} of {listing.driver.library}"
    if repair := job.repaired(scene.environment) if "GPU_DEVICE_ORDINAL" in names else None:
        cause = "ROCm applies it to what ROCR_VISIBLE_DEVICES has left"
        fix = f"Run: export {settings([*repair], repair)}\n`clinfo-plus run` does that too."
        yield Hidden(devices, Diagnosis(f"{problem}: {cause}.", fix))
        return
    fix = f"Unless a scheduler has set it, run: unset {' '.join(names)}"
    serious = all(entry.type == "cpu" for entry in scene.devices)
    yield Hidden(devices, Diagnosis(f"{problem}: {_places(devices)}.", fix, serious))


def _by_rusticl(listing: Listing, missing: Sequence[gpus.Gpu], scene: Scene) -> Iterator[Hidden]:
    wanted = sorted({gpu.gallium or "" for gpu in missing})
    setting = rusticl.with_drivers(wanted, scene.environment)
    if devices := _gained(listing, {**scene.environment, rusticl.VARIABLE: setting}, scene):
        problem = f"Rusticl offers {_places(devices)} only if RUSTICL_ENABLE asks for it."
        chosen = listing.devices and any(map(rusticl.enabled(scene.environment).get, wanted))
        serious = gpus.matter(missing, scene.devices) and not chosen
        yield Hidden(devices, Diagnosis(problem, enabling(setting), serious))


def _places(devices: Sequence[Entry]) -> str:
    return ", ".join(
        cards.title(entry) + (f" at {entry.pci_address}" if entry.pci_address else "")
        for entry in devices
    )


def enabling(setting: str) -> str:
    values = {"RUSTICL_ENABLE": setting}
    return f"Run: export {settings([*values], values)}\nFor the daemon, {configuring(values)}"


def configuring(values: Mapping[str, str]) -> str:
    import json

    pairs = ", ".join(f"{name}: {json.dumps(value)}" for name, value in values.items())
    return f"add `environment: {{{pairs}}}` to the configuration."
