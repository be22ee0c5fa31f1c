"""The evidence that a diagnosis starts from, and the form that it takes."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from clinfo_plus.host import families
from clinfo_plus.host.discovery import Registration
from clinfo_plus.inventory.listing import Listing
from clinfo_plus.profile import cards
from clinfo_plus.profile.model import Entry

_MOST_LINES, _LONGEST_LINE = 4, 300


class Diagnosis(NamedTuple):
    problem: str
    fix: str
    serious: bool = True  # False for what is only worth knowing


class Scene(NamedTuple):
    environment: Mapping[str, str]  # the caller's, with the configured variables
    registrations: Sequence[Registration]
    listings: Sequence[Listing]  # what each driver that is installed lists alone
    ask: Callable[[Listing, Mapping[str, str]], Listing]  # the same, in another environment

    @property
    def devices(self) -> list[Entry]:
        return [entry for each in self.listings for entry in each.devices]

    def under(self, family: str) -> list[Listing]:
        return [each for each in self.listings if families.name_of(each.driver.library) == family]


def kind(entry: Entry) -> tuple[str, str]:
    """What is the same in every view of a device. Variables can change the rest of its name."""
    return entry.platform, cards.model_name(entry)


def quoted(output: str) -> str:
    """The last of what a driver printed, as a sentence to add to a problem."""
    lines = [*dict.fromkeys(filter(None, map(str.strip, output.splitlines())))][-_MOST_LINES:]
    return f" It printed: {' | '.join(line[:_LONGEST_LINE] for line in lines)}" if lines else ""


def settings(names: Sequence[str], environment: Mapping[str, str]) -> str:
    """As they would be typed."""
    import shlex

    return " ".join(f"{name}={shlex.quote(environment[name])}" for name in names)
