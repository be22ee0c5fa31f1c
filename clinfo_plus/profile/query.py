"""Finding devices and values in a profile, and refusing those that must not be used."""

import re
from collections.abc import Callable, Sequence
from typing import Any

from clinfo_plus.errors import DeviceError, NotFoundError, StaleProfileError, did_you_mean
from clinfo_plus.profile import layout
from clinfo_plus.profile.kinds import Field
from clinfo_plus.profile.model import Entry, Finding, Survey

NO_DEVICE = "the profile holds no device. Run `clinfo-plus doctor` to see why."


def matching(devices: Sequence[Entry], selector: str) -> list[Entry]:
    """The devices of the first reading of `selector` that fits any."""
    word = selector.strip().casefold()
    by_id = [entry for entry in devices if entry.id.casefold() == word]
    if by_id or not word:
        return by_id
    # The first of like cards has no number in its id.
    if first := [entry for entry in devices if f"{entry.id.casefold()}-1" == word]:
        return first
    # A type that is absent, or a small number, is not then sought in names: "gpu" and "1" would
    # find some other device there.
    if word in layout.DEVICE_TYPES:
        return [entry for entry in devices if entry.type == word]
    if re.fullmatch(r"-?[0-9]{1,20}", word) and int(word) < max(len(devices), 100):
        return [entry for index, entry in enumerate(devices) if index == int(word)]
    return [entry for entry in devices if word in entry.name.casefold()] or [
        entry
        for entry in devices
        if word
        in f"{entry.id}\n{entry.platform}\n{entry.reported.get('board_name', '')}".casefold()
    ]


def select(devices: Sequence[Entry], selector: str | None) -> list[Entry]:
    """The devices that `selector` names, or all of them without one."""
    if not devices:
        raise DeviceError(NO_DEVICE)
    found = list(devices) if selector is None else matching(devices, selector)
    if not found:
        raise NotFoundError(f"no device matches {selector!r}. {nearest(devices, selector or '')}")
    return found


def nearest(devices: Sequence[Entry], selector: str) -> str:
    names = [*(entry.id for entry in devices), *(entry.type for entry in devices)]
    return did_you_mean(selector, dict.fromkeys(names))


def one(survey: Survey, selector: str | None) -> Entry:
    """The first match, or the default device, whatever its status."""
    if selector is None and survey.devices and survey.default_device is None:
        fix = "correct default_device in the configuration and probe again"
        if cause := survey.machine.narrowed_by:
            fix = f"run `clinfo-plus probe` again without {cause}, which may have hidden the GPU"
        raise NotFoundError(f"the profile has no default device. Name a device, or {fix}.")
    return select(survey.devices, survey.default_device if selector is None else selector)[0]


def is_trusted(entry: Entry) -> bool:
    return entry.status == "valid" and not entry.probe.stale


def trusted(entry: Entry) -> Entry:
    """`entry`, if programs may rely on its values."""
    if entry.probe.stale:
        raise StaleProfileError(
            f"{entry.id} or its driver has changed since it was probed. "
            "`clinfo-plus status` says what to do."
        )
    if entry.status != "valid":
        raise DeviceError(f"{entry.id} is {entry.status}: {entry.reason or 'no reason is given'}")
    return entry


def field(key: str) -> Field:
    from clinfo_plus.profile.catalog import KEYS

    if key not in KEYS:
        raise NotFoundError(f"there is no key {key!r}. {did_you_mean(key, KEYS)}")
    return KEYS[key]


def finding(entry: Entry, key: str) -> Finding:
    """The value under any key, with its evidence."""
    if not isinstance(key, str):
        raise TypeError(f"a key is a text, not {type(key).__name__}")
    if key not in layout.KEYS:
        if key not in entry.findings:
            field(key)
        return entry.finding(key)
    section, _, name = key.rpartition(".")
    if section == "reported":
        return Finding.reported(entry.reported.get(name))
    owner = getattr(entry, section) if section else entry
    value = entry.health.get(name) if section == "health" else getattr(owner, name, None)
    return Finding.reported(list(value) if isinstance(value, tuple) else value)


def lookup(entry: Entry, key: str) -> Any:
    """The value under any key, which may be None."""
    return finding(entry, key).value


def is_empty(value: Any, key: str = "") -> bool:
    """That a list of faults is empty is an answer."""
    return value is None or (value in ("", []) and not key.startswith("faults."))


def require(entry: Entry, key: str, advice: Callable[[], str]) -> Any:
    """The value under `key`, or an error that says why there is none."""
    value = lookup(entry, key)
    if not is_empty(value, key):
        return value
    if key in entry.findings:
        reason = entry.findings[key].reason or "the profile gives no reason"
    elif key in layout.KEYS:
        reason = "it is not reported"
    else:
        reason = f"it has not been measured yet. {advice()}"
    raise NotFoundError(f"{key} has no value for {entry.id or entry.name}: {reason}.")


def default_id(devices: Sequence[Entry], configured: str | None) -> str | None:
    if configured is None:
        from clinfo_plus.profile import cards

        chosen = cards.default(devices)
    else:
        chosen = next(iter(matching(devices, configured)), None)
    return chosen.id if chosen else None
