"""The profile, for Python programs."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Protocol, SupportsIndex

from clinfo_plus import launch, launch_timing, topics
from clinfo_plus.host.locate import locate
from clinfo_plus.profile import document, layout, query
from clinfo_plus.profile.model import Entry, Survey


class LiveObject(Protocol):
    """A device, kernel or queue of pyopencl, which this module must not import."""

    @property
    def int_ptr(self) -> int: ...


class Device(topics.Topics):
    """One device. Its identity is always there; its values raise DeviceError unless it is valid."""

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
        return document.evidence_of(query.finding(self._entry, key))

    def launch_sizes(
        self, items: SupportsIndex | Iterable[SupportsIndex], *, kernel: LiveObject | None = None
    ) -> launch.Sizes:
        """The global and local sizes for `items` in one to three dimensions, in whole groups.

        The global size is padded, so the kernel must let the work-items beyond `items` idle.
        Given a pyopencl.Kernel, the group is within its limit, or is its reqd_work_group_size.
        """
        return launch.sizes(launch.counts_of(items), self._limits(kernel))

    def time_launch_sizes(
        self,
        queue: LiveObject,
        kernel: LiveObject,
        items: SupportsIndex | Iterable[SupportsIndex],
        candidates: Iterable[SupportsIndex | Iterable[SupportsIndex]] | None = None,
    ) -> list[launch_timing.Timing]:
        """Time a pyopencl.Kernel with several local sizes, and list them with the fastest first.

        Set the kernel's arguments first. It runs many times, so it must be safe to repeat.
        A size that the driver refuses is left out.
        """
        counts = launch.counts_of(items)
        if candidates is None:
            groups = [*launch_timing.candidates(counts, self._limits(kernel))]
        else:
            groups = [*map(launch.counts_of, candidates)]
        if any(len(group) != len(counts) for group in groups):
            raise ValueError("each candidate should have as many dimensions as items has")
        return launch_timing.time_each(queue, kernel, counts, groups)

    def _limits(self, kernel: LiveObject | None) -> launch.Limits:
        limits = launch.limits_of(query.trusted(self._entry))
        if kernel is None:
            return limits
        from clinfo_plus.live import kernel_limits

        group, required = kernel_limits(kernel, self._entry)
        return limits._replace(group=min(group, limits.group), required=required)

    def build_options(self, *, stable: bool = False) -> list[str]:
        """A -D option for each known value, as `clinfo-plus export options` gives them.

        The `stable` ones leave out timings, so they do not defeat a kernel cache, and add any
        -cl-std that clinfo_plus.cl needs.
        """
        from clinfo_plus.profile.macros import option_list

        return option_list(self._entry, stable)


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

    def device(self, which: str | int | LiveObject | None = None) -> Device:
        """A valid device: the first that an id, index, type or part of a name fits, or the default.

        Given a pyopencl.Device, it is that one, or StaleProfileError if its driver has changed.
        Raises NotFoundError if there is none such, and DeviceError if it is not valid.
        """
        if hasattr(which, "int_ptr"):
            from clinfo_plus.live import entry_for

            return Device(query.trusted(entry_for(self._survey, which)))
        return Device(query.trusted(query.one(self._survey, None if which is None else str(which))))


def load(path: str | os.PathLike[str] | None = None) -> Profile:
    """The profile at `path` or $CLINFO_PLUS_PROFILE, else the user's, else the system's.

    Raises NoProfileError, InputError if the file is damaged, or StaleProfileError. A profile that
    is named is taken as it is, and is never stale.
    """
    found = locate(path)
    return Profile(found.store.path, found.current())


def include_dir() -> str:
    """The folder that holds clinfo_plus.cl and clinfo_plus.h."""
    return os.path.join(os.path.dirname(os.path.abspath(__file__)), "include")
