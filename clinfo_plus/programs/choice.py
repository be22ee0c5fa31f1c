"""The device that a program gets first, or why it gets none."""

from collections.abc import Iterator, Sequence

from clinfo_plus.diagnosis import chain, drivers, gpus, variables
from clinfo_plus.errors import DeviceError
from clinfo_plus.host import discovery
from clinfo_plus.host.watcher import Watcher
from clinfo_plus.profile import query
from clinfo_plus.profile.model import Entry
from clinfo_plus.programs.outlook import Outlook
from clinfo_plus.programs.setup import Wish

_MOST_REASONS = 4


class Choice:
    def __init__(self, wish: Wish, outlook: Outlook, watcher: Watcher) -> None:
        self._wish, self._outlook, self._watcher = wish, outlook, watcher
        chosen = wish.device, outlook.config.default_device, outlook.profile.default_setting
        self._selector = next((selector for selector in chosen if selector is not None), None)
        self.notes: list[str] = []
        self.is_a_last_resort = False

    def device(self) -> Entry:
        first = self._first()
        if not first or self._passed_over(first):
            self._outlook.ask_again()
            if not (first := self._first()):
                return self._last_resort()
        if why := self._passed_over(first):
            self.notes.append(f"using {first.id}. {why}")
        return first

    def _default(self) -> Entry | None:
        name = self._selector or self._outlook.profile.default_device or ""
        return next(iter(query.matching(self._outlook.candidates.known, name)), None)

    def _has_gpu(self) -> bool:
        known = any(entry.type == "gpu" for entry in self._outlook.candidates.known)
        return known or any(not gpu.is_given_away for gpu in gpus.of_machine())

    def _first(self) -> Entry | None:
        """Only a GPU stands in for a configured default, and only for one that is no CPU."""
        candidates, default, selector = self._outlook.candidates, self._default(), self._selector
        named = None if selector is None else candidates.named(selector)
        if named or self._wish.device is not None:
            return named
        if selector is not None and default and default.type != "gpu":
            return None
        best, wants_gpu = candidates.best(default), selector is not None or self._has_gpu()
        return best if best and (best.type == "gpu" or not wants_gpu) else None

    def _passed_over(self, first: Entry) -> str | None:
        """Why the program does not get the device that its user would expect."""
        candidates, default = self._outlook.candidates, self._default()
        if self._wish.device is not None:
            return None
        if self._selector is not None and not default:
            return f"The configured default_device, {self._selector!r}, matches no device"
        if default and default.id != first.id and default.id not in candidates.foreign:
            why = candidates.why_not(default)
            if why or (default.driver != first.driver and default in candidates.unseen):
                return why or f"{default.driver} does not list {default.id} here"
        # Mesa calls every AMD GPU discrete, so the kernel is asked too.
        own = (gpu for gpu in gpus.of_machine() if gpu.address and gpu.address == first.pci_address)
        integrated = first.reported.get("unified_memory") or any(gpu.is_integrated for gpu in own)
        lost = [gpu for gpu in self._outlook.unclaimed() if not gpu.is_integrated]
        if self._selector is None and first.type == "gpu" and integrated and lost:
            return f"{lost[0].title} is not offered by any driver; `clinfo-plus doctor` says why"
        return None

    def _last_resort(self) -> Entry:
        """Only a caller who asked for every device gets what is left."""
        candidates, selector = self._outlook.candidates, self._selector
        what = "GPU" if self._has_gpu() else "device"
        wanted = [entry for entry in candidates.known if entry.type == "gpu" or what != "GPU"]
        if selector is not None:
            what, wanted = (
                f"device that matches {selector!r}",
                query.matching(candidates.known, selector),
            )
            if not wanted and candidates.known and selector.strip().casefold() != "gpu":
                query.select(candidates.known, selector)
        reasons = [*dict.fromkeys(self._reasons(wanted))][:_MOST_REASONS]
        if self._wish.all and self._wish.device is None and (rest := candidates.best(None)):
            self.notes += [*reasons, f"no {what} can be used, so the program gets {rest.id}"]
            self.is_a_last_resort = True
            return rest
        for reason in reasons:
            self._watcher.note(reason)
        other = ""
        if candidates.usable:
            other = f" These can: {', '.join(entry.id for entry in candidates.usable)}."
        if candidates.named("cpu") and all(entry.type != "cpu" for entry in wanted):
            other += " To use the CPU, add --device cpu."
        raise DeviceError(f"no {what} can be used.{other} `clinfo-plus doctor` says more.")

    def _reasons(self, wanted: Sequence[Entry]) -> Iterator[str]:
        candidates, scene = self._outlook.candidates, self._outlook.scene()
        known = [why for entry in wanted if (why := candidates.why_not(entry))]
        yield from known
        if wanted and len(known) == len(wanted):
            return
        hidden = variables.hidden(scene)
        explained = [entry for each in hidden for entry in each.devices]
        found = [each.diagnosis for each in hidden] + [
            *dict(chain.diagnoses(scene, explained)).values()
        ]
        if not (found or candidates.listed):
            found.append(drivers.of_nothing(scene))
        yield from (diagnosis.problem for diagnosis in found)
        said = " ".join(diagnosis.problem for diagnosis in found)
        yield from (r.problem for r in scene.registrations if r.problem and r.problem not in said)
        for entry in () if found else (entry for entry in wanted if entry in candidates.unseen):
            names = [name for name in discovery.REDIRECTIONS if name in scene.environment]
            registered = any(each.driver.library == entry.driver for each in scene.listings)
            cause = f", which {names[0]} hides" if names and not registered else ""
            yield f"{entry.id} is not listed here by {entry.driver}{cause}"
