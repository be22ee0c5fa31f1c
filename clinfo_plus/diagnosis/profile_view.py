"""Why the profile has other devices than the drivers list now."""

from collections.abc import Iterator, Mapping, Sequence

from clinfo_plus.diagnosis import variables
from clinfo_plus.diagnosis.scene import Diagnosis, Scene, kind, quoted, settings
from clinfo_plus.host import discovery, families, fingerprint, hardware, rusticl
from clinfo_plus.inventory.listing import Listing
from clinfo_plus.profile.model import Entry
from clinfo_plus.profile.view import View


def diagnoses(
    scene: Scene, found: View | None, configured: Mapping[str, str], explained: Sequence[Entry]
) -> Iterator[Diagnosis]:
    """The `explained` devices are missing for a known reason."""
    ours = found if found and not found.staleness.foreign else None
    for listing in (each for each in scene.listings if each.devices):
        yield from _why_unprobed(listing, ours, configured, scene)
    if not ours:
        return
    listed = {entry.id for entry in scene.devices}
    gone = ours.survey.machine.hardware.keys() - hardware.accelerators()
    for entry in ours.survey.devices:
        if entry.id in listed or entry.probe.absent or any(_is_like(entry, e) for e in explained):
            continue
        if entry.pci_address in gone:
            yield Diagnosis(
                f"The profile has {entry.id}, but it is no longer on the PCI bus.",
                "Look for the cause in the kernel's log.\n"
                f"If you took it out, run: clinfo-plus forget --device {entry.id}",
            )
        elif not entry.probe.stale:
            yield from _why_unlisted(entry, scene)


def _why_unprobed(
    listing: Listing, found: View | None, configured: Mapping[str, str], scene: Scene
) -> Iterator[Diagnosis]:
    switch = families.ENABLING.get(families.name_of(listing.driver.library))
    own = {k: v for k, v in scene.environment.items() if k == switch and k not in configured}
    setting, fix = settings([*own], own), f"For the daemon, {variables.configuring(own)}"
    known = {entry.id for entry in found.survey.devices if not entry.probe.absent} if found else ()
    new = [entry for entry in listing.devices if found and entry.id not in known]
    lacks = f"The profile lacks {', '.join(entry.id for entry in new)}"
    if new and own:
        yield Diagnosis(f"{lacks}: only this shell sets {setting}.", fix)
    elif new and found and not found.stale:
        problem = f"{lacks}, which {listing.driver.library} lists now."
        yield Diagnosis(problem, "Run: clinfo-plus probe", any(e.type != "cpu" for e in new))
    elif own:
        problem = f"Only this shell sets {setting}, so the daemon does not have it."
        yield Diagnosis(problem, fix, serious=False)


def _is_like(entry: Entry, other: Entry) -> bool:
    if entry.pci_address and other.pci_address:
        return entry.pci_address == other.pci_address
    return kind(entry) == kind(other)


def _why_unlisted(entry: Entry, scene: Scene) -> Iterator[Diagnosis]:
    problem, environment = f"The profile has {entry.id}, but", scene.environment
    found = next((each for each in scene.listings if each.driver.library == entry.driver), None)
    if not found:
        names = [name for name in discovery.REDIRECTIONS if name in environment]
        cause = f"{settings(names, environment)} hides" if names else "this shell does not register"
        yield Diagnosis(f"{problem} {cause} its driver.", "", serious=False)
    elif found.driver.status == "failed":
        return
    elif fingerprint.selection(entry.driver, environment) == entry.probe.selection:
        problem = f"{problem} {entry.driver} does not list it now.{quoted(found.output)}"
        yield Diagnosis(
            problem, "See the kernel's log. If it is gone, run: clinfo-plus probe --force"
        )
    elif families.name_of(entry.driver) == "rusticl" and (name := rusticl.driver_of(entry)):
        fix = variables.enabling(rusticl.with_drivers([name], environment))
        yield Diagnosis(f"{problem} RUSTICL_ENABLE does not ask for it in this shell.", fix)
    else:
        yield Diagnosis(f"{problem} it was probed with other variables or permissions.", "", False)
