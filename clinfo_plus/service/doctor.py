"""Why a device is missing, and how to fix it.

Four views are compared: the cards in the machine, what each driver lists alone, what the caller's
programs see, and the profile.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from clinfo_plus.children.access import Access
from clinfo_plus.diagnosis import (
    chain,
    drivers,
    first_kernel,
    kernel,
    profile_view,
    shell_view,
    variables,
)
from clinfo_plus.diagnosis.first_kernel import REPORT
from clinfo_plus.diagnosis.scene import Diagnosis, Scene
from clinfo_plus.errors import InputError, NoProfileError
from clinfo_plus.health import view
from clinfo_plus.host import config, discovery, hardware, locate
from clinfo_plus.host.config import Config
from clinfo_plus.host.watcher import Watcher
from clinfo_plus.inventory import enumeration
from clinfo_plus.inventory.listing import Listing
from clinfo_plus.inventory.selectors import shortfalls
from clinfo_plus.logs.book import Book
from clinfo_plus.probing import settings
from clinfo_plus.profile import records
from clinfo_plus.profile.model import Entry, Survey
from clinfo_plus.profile.view import View
from clinfo_plus.service import status

_FIXES = {
    "slow": "Look at its cooling, power limit and PCIe link; `clinfo-plus burn` shows them.\n"
    "If the new speed is right, run: clinfo-plus probe --force --device {id}",
    "missing": "Look for the cause in the kernel's log, and reboot.",
    "failed": f"Look for the cause in the kernel's log.\n{REPORT}",
    "wrong": "Do not trust its results. To test it further, run: clinfo-plus burn --device {id}\n"
    + REPORT,
}


class Checkup(NamedTuple):
    drivers: Sequence[Listing]
    programs: Sequence[Entry] | None  # what the caller's programs see, if they get that far
    diagnoses: Sequence[Diagnosis]

    @property
    def healthy(self) -> bool:
        return not any(diagnosis.serious for diagnosis in self.diagnoses)


def examine(
    profile: str | None, configuration: str | None, shell: Mapping[str, str], watcher: Watcher
) -> Checkup:
    """`shell` is the environment that the caller's programs get."""
    wanted, found, unreadable = config.load(configuration), None, []
    book = Book(locate.nearest(profile))
    try:
        found = view.current(locate.locate(profile, judge_named=True), book)
    except InputError as error:
        unreadable = [Diagnosis(str(error), "")]
    except NoProfileError:
        pass
    checkup = _of_machine(Access(book, wanted, "doctor"), found, shell, watcher)
    more = [*unreadable, *_of_profile(found, wanted, configuration)]
    if not found:
        listed = enumeration.as_survey(checkup.drivers).devices
        more += [Diagnosis(text, "", serious=False) for text in settings.unmatched(listed, wanted)]
    # The most serious come first, each in the order of the chain.
    diagnoses = sorted([*checkup.diagnoses, *more], key=lambda each: not each.serious)
    return checkup._replace(diagnoses=diagnoses)


def _of_machine(
    access: Access, found: View | None, shell: Mapping[str, str], watcher: Watcher
) -> Checkup:
    profile = found.survey if found else Survey()
    if found and found.staleness.reason:
        profile = profile._replace(together=None)
    scene = _scene(access, profile, watcher)
    now = enumeration.as_survey(scene.listings)
    access.book.bind(now)
    known = {entry.id: entry for entry in profile.devices}
    tried = {
        entry.id: [*first_kernel.diagnoses(entry, known.get(entry.id), now, access, watcher)]
        for entry in now.devices
        if not access.is_skipped(entry)
    }
    hidden = variables.hidden(scene)
    explained = [entry for each in hidden for entry in each.devices]
    links = dict(chain.diagnoses(scene, explained))
    explained += [
        e for e in profile.devices if any(e.pci_address == g.address for g in links if g.address)
    ]
    programs = shell_view.Programs(scene, shell, profile)
    diagnoses = [
        *links.values(),
        *(each.diagnosis for each in hidden),
        *drivers.diagnoses(scene),
        *(diagnosis for diagnoses in tried.values() for diagnosis in diagnoses),
        *programs.diagnoses(access, watcher),
        *profile_view.diagnoses(scene, found, access.config.environment, explained),
        *_not_valid(profile, [id for id, diagnoses in tried.items() if diagnoses]),
    ]
    if not links and all(entry.type == "cpu" for entry in now.devices):
        diagnoses += [
            kernel.closed(path) for path, usable in hardware.nodes().items() if not usable
        ]
    if not (now.devices or any(each.serious for each in links.values()) or hidden):
        diagnoses.append(drivers.of_nothing(scene))
    return Checkup(scene.listings, programs.devices, _once(diagnoses))


def _scene(access: Access, profile: Survey, watcher: Watcher) -> Scene:
    def ask(listing: Listing, environment: Mapping[str, str]) -> Listing:
        return enumeration.ask_all([Listing(listing.driver)], access.under(environment), watcher)[0]

    registrations = discovery.discover(access.environment)
    listings = enumeration.named(
        enumeration.ask_anew(registrations, access, profile, watcher), profile
    )
    installed = [each for each in listings if each.driver.path]
    return Scene(access.environment, registrations, installed, ask)


def _once(diagnoses: Sequence[Diagnosis]) -> list[Diagnosis]:
    """Without a problem that an earlier one already quotes in full."""
    return [
        each
        for index, each in enumerate(diagnoses)
        if not any(each.problem in earlier.problem for earlier in diagnoses[:index])
    ]


def _of_profile(found: View | None, wanted: Config, argument: str | None) -> Iterator[Diagnosis]:
    """What keeps programs from getting the values or the settings."""
    lapses = status.lapses(found, wanted, argument) if found else settings.unread_files(argument)
    yield from (Diagnosis(f"{problem}.", f"{fix}.") for problem, fix in lapses)
    for text in shortfalls(found.survey, wanted.expect) if found else ():
        yield Diagnosis(f"Only {text}.", "If that is right, change `expect`.")
    if found and found.stale:
        problem = f"The profile is stale, so programs may get no values from it: {found.stale}."
        yield Diagnosis(problem, f"{found.advice()}.", serious=False)
    for note in status.notes(found, wanted) if found else ():
        yield Diagnosis(note, "", serious=False)


def _not_valid(profile: Survey, already: Collection[str]) -> Iterator[Diagnosis]:
    """What the profile knows of devices whose first kernel showed nothing."""
    for entry in profile.devices:
        if entry.health.failing and (entry.probe.absent or view.as_probed(entry).status == "valid"):
            problem = f"{entry.id} is {entry.health.state}: {view.describe(entry.health)}."
            yield Diagnosis(problem, _FIXES[entry.health.state or ""].format(id=entry.id))
        elif entry.status != "valid" and entry.id not in already:
            problem = f"In the profile, {entry.id} is {entry.status}: {entry.reason}"
            if entry.status == "skipped":
                yield Diagnosis(problem, "", serious=False)
            else:
                yield Diagnosis(problem, _retesting(entry))


def _retesting(entry: Entry) -> str:
    """A fault that has come twice, or wrong data, will not go by trying again."""
    failure = records.first_failure(entry)
    if entry.status == "invalid" or (failure and failure.outcome == "barred"):
        return (
            f"Try another release of its driver. {REPORT} --device {entry.id}\n"
            f"Meanwhile `clinfo-plus run` hides it. To test it again: clinfo-plus probe --force"
        )
    force = "" if entry.probe.retry else " --force"
    return (
        f"Run: clinfo-plus probe{force}\nIf it fails the same way, see the kernel's log. {REPORT}"
    )
