"""The profile, for Python programs."""

import os
from pathlib import Path
from typing import Any

from clinfo_plus import topics
from clinfo_plus.host.locate import locate
from clinfo_plus.profile import document, layout, query
from clinfo_plus.profile.model import Entry, Survey


class Device(topics.Topic):
    """One device. Its identity is always there; its values raise DeviceError unless it is valid."""

    id: str
    name: str
    vendor: str
    type: str
    platform: str
    driver_version: str
    pci_address: str | None
    uuid: str | None
    driver: str
    position: int
    status: str
    reason: str | None
    depth: str | None

    reported: topics.Reported
    simd: topics.Simd
    local_memory: topics.LocalMemory
    fp64: topics.Fp64
    launch: topics.Launch
    selftest: topics.Selftest

    _entry: Entry

    def __init__(self, entry: Entry) -> None:
        super().__init__(entry, "")
        vars(self).update({field.key: getattr(entry, field.key) for field in layout.IDENTITY})

    def __repr__(self) -> str:
        return f"<clinfo_plus.Device {self.id}: {self.status}>"

    def get(self, key: str) -> Any:
        """The value under a dotted key, or NotFoundError with the reason why there is none."""
        return query.require(query.trusted(self._entry), key)

    def evidence(self, key: str) -> dict[str, Any]:
        """Where a measured value came from, or why there is none."""
        query.check_key(key)
        return document.evidence_of(self._entry.finding(key))


class Profile:
    """What `load` returns. `devices` has every device, whatever its status."""

    def __init__(self, path: Path, survey: Survey) -> None:
        self._survey = survey
        self.path = path
        self.probed_at = survey.probed_at
        self.default_device = survey.default_device
        self.devices = tuple(map(Device, survey.devices))

    def __repr__(self) -> str:
        return f"<clinfo_plus.Profile {self.path}>"

    def device(self, which: str | int | None = None) -> Device:
        """A valid device: the first that an id, index, type or part of a name fits, or the default.

        Raises NotFoundError if there is none such, and DeviceError if it is not valid.
        """
        return Device(query.trusted(query.one(self._survey, None if which is None else str(which))))


def load(path: str | os.PathLike[str] | None = None) -> Profile:
    """The profile at `path` or $CLINFO_PLUS_PROFILE, else the user's, else the system's.

    Raises NoProfileError, InputError if the file is damaged, or StaleProfileError. A profile that
    is named is taken as it is, and is never stale.
    """
    found = locate(path)
    return Profile(found.store.path, found.current())
