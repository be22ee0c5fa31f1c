"""Making exports, and keeping the configured ones current."""

import functools
import time
from collections.abc import Callable, Iterator, Mapping

from clinfo_plus.errors import Error
from clinfo_plus.formats.exports import FORMATS, Order
from clinfo_plus.health import view
from clinfo_plus.host import locate
from clinfo_plus.host.config import Config
from clinfo_plus.inventory.selectors import shortfalls
from clinfo_plus.profile.store import Store
from clinfo_plus.profile.view import View
from clinfo_plus.service import kept

# An export's expiry moves on in steps, so that its file is not written at every look.
SHORTEST_STEP, STEPS_AHEAD = 300, 3


def for_monitors(found: View, settings: Config, expires: float) -> Order:
    found = view.current(found)
    lacking = any(shortfalls(found.survey, settings.expect))
    return Order(found, expires=int(expires), lacking=lacking)


def refresh(
    store: Store, settings: Config, doubt: str | None, wanted: Mapping[str, str] | None = None
) -> Iterator[str]:
    """The result is what went wrong. A `doubt` is why the profile may be behind what is known."""
    step = max(SHORTEST_STEP, settings.check_interval + settings.timeout)
    expires = (time.time() // step + STEPS_AHEAD) * step
    order = functools.cache(lambda: for_monitors(locate.through(store), settings, expires))

    def render(name: str) -> bytes:
        if doubt:
            raise Error(doubt)
        return FORMATS[name].render(order())

    return kept.keep(settings.exports if wanted is None else wanted, store, render)


def after_verdicts(
    store: Store, settings: Config, complain: Callable[[str], None]
) -> Callable[[], None]:
    """What brings a verdict to the daemon's exports at once, and not at its next look."""

    def bring() -> None:
        for problem in refresh(store, settings, None, kept.listed(store)):
            complain(problem)

    return bring
