"""Finding devices and values in a profile, and refusing those that must not be used."""

from collections.abc import Sequence
from typing import Any

from clinfo_plus.errors import DeviceError, NotFoundError, StaleProfileError, did_you_mean
from clinfo_plus.profile import layout
from clinfo_plus.profile.fields import VALUES
from clinfo_plus.profile.model import Entry, Finding, Survey

# Every key that `get` takes.
KEYS = {
    **VALUES,
    **{field.key: field for field in layout.IDENTITY},
    **{f"reported.{field.key}": field for field in layout.REPORTED},
    **{f"selftest.{field.key}": field for field in layout.SELFTEST},
}

NO_DEVICE = "the profile holds no device. Run `clinfo-plus doctor` to see why."


def matching(devices: Sequence[Entry], selector: str) -> list[Entry]:
    """The devices of the first reading of `selector` that fits any."""
    word = selector.strip().casefold()
    by_id = [entry for entry in devices if entry.id.casefold() == word]
    if by_id or not word:
        return by_id
    # A type that is absent, or a small number, is not then sought in names: "gpu" and "1" would
    # find some other device there.
    if word in layout.DEVICE_TYPES:
        return [entry for entry in devices if entry.type == word]
    if word.isascii() and word.isdecimal() and len(word) < 3:
        return list(devices[int(word) : int(word) + 1])
    return [entry for entry in devices if word in entry.name.casefold()] or [
        entry for entry in devices if word in f"{entry.id}\n{entry.platform}".casefold()
    ]


def select(devices: Sequence[Entry], selector: str | None) -> list[Entry]:
    """The devices that `selector` names, or all of them without one."""
    if not devices:
        raise DeviceError(NO_DEVICE)
    found = list(devices) if selector is None else matching(devices, selector)
    if not found:
        hint = did_you_mean(selector or "", (entry.id for entry in devices))
        raise NotFoundError(f"no device matches {selector!r}. {hint}")
    return found


def one(survey: Survey, selector: str | None) -> Entry:
    """The first match, or the default device, whatever its status."""
    if selector is None and survey.devices and survey.default_device is None:
        raise NotFoundError(
            "the profile has no default device. Name a device, or mend default_device in the "
            "configuration and probe again."
        )
    return select(survey.devices, survey.default_device if selector is None else selector)[0]


def trusted(entry: Entry) -> Entry:
    """`entry`, if programs may rely on its values."""
    if entry.probe.stale:
        raise StaleProfileError(
            f"{entry.id} or its driver has changed since it was probed. Run `clinfo-plus probe`."
        )
    if entry.status != "valid":
        raise DeviceError(f"{entry.id} is {entry.status}: {entry.reason or 'no reason is given'}")
    return entry


def lookup(entry: Entry, key: str) -> Any:
    """The value under any of KEYS, which may be None."""
    check_key(key)
    if key in VALUES:
        return entry.value(key)
    section, _, name = key.rpartition(".")
    if section == "reported":
        return entry.reported.get(name)
    return getattr(entry.selftest if section else entry, name, None)


def finding(entry: Entry, key: str) -> Finding:
    """The value under any of KEYS, with its evidence."""
    return entry.finding(key) if key in VALUES else Finding.reported(lookup(entry, key))


def check_key(key: str) -> None:
    if key not in KEYS:
        raise NotFoundError(f"there is no key {key!r}. {did_you_mean(key, KEYS)}")


def require(entry: Entry, key: str) -> Any:
    """The value under `key`, or an error that says why there is none."""
    value = lookup(entry, key)
    if value not in (None, "", []):
        return value
    if key in entry.findings:
        reason = entry.findings[key].reason or "the profile gives no reason"
    else:
        reason = "a full `clinfo-plus probe` measures it" if key in VALUES else "it is not reported"
    raise NotFoundError(f"{key} has no value for {entry.id}: {reason}.")


def default_id(devices: Sequence[Entry], configured: str | None) -> str | None:
    if configured is None:
        from clinfo_plus.profile import cards

        chosen = cards.default(devices)
    else:
        chosen = next(iter(matching(devices, configured)), None)
    return chosen.id if chosen else None
