"""The profile, for Python programs."""

import math
import operator
import os
import sys
from collections.abc import Iterable, Sequence
from typing import Any, Protocol, SupportsIndex

from clinfo_plus.api import launch, launch_timing, topics
from clinfo_plus.api.attributes import copied
from clinfo_plus.errors import Error, NotFoundError
from clinfo_plus.host.locate import advice, locate
from clinfo_plus.profile import document, layout, query
from clinfo_plus.profile.model import Entry
from clinfo_plus.profile.view import View


class LiveObject(Protocol):
    """A device, context, kernel or queue of pyopencl, which this module must not import."""

    @property
    def int_ptr(self) -> int: ...


_NO_DEFAULT: Any = object()


class Device(topics.Topics):
    """One device. Its identity is always there; its values raise DeviceError unless it is valid.

    One from `for_device` may instead have the status "unverified" and only the driver's values.
    `why` then says why, and is otherwise None.
    """

    why: str | None
    _view: View | None
    _live: Sequence[Any]  # the pyopencl devices that it was made from, if any

    def __init__(
        self, entry: Entry, view: View | None, live: Sequence[Any] = (), why: str | None = None
    ) -> None:
        super().__init__(entry, "")
        identity = {field.key: getattr(entry, field.key) for field in layout.IDENTITY}
        vars(self).update(identity, _view=view, _live=live, why=why)

    def __repr__(self) -> str:
        return f"<clinfo_plus.Device {self.id or self.name}: {self.status}>"

    def __deepcopy__(self, memo: object) -> "Device":
        """It cannot change."""
        return self

    def __copy__(self) -> "Device":
        return self

    def __getstate__(self) -> dict[str, Any]:
        """A handle means nothing to another process."""
        return {**vars(self), "_live": ()}

    def get(self, key: str, default: Any = _NO_DEFAULT) -> Any:
        """The value under a dotted key. If it is null: `default`, or NotFoundError with the reason.

        A key that does not exist is always an error.
        """
        entry = self._usable()
        if default is not _NO_DEFAULT and query.is_empty(query.lookup(entry, key), key):
            return default
        return copied(query.require(entry, key, self._view.advice if self._view else advice))

    def to_pyopencl(self) -> Any:
        """The pyopencl.Device. It loads the drivers, and raises NotFoundError if none has it."""
        from clinfo_plus.api import live

        if self._live:
            return live.one(self._live) if self._live[1:] else self._live[0]
        if not self._view:
            raise NotFoundError(f"{self.name} was pickled with no profile. Call for_device again.")
        return live.find(self._view, self._usable())

    def evidence(self, key: str) -> dict[str, Any]:
        """Where a measured value came from, or why there is none."""
        return dict(copied(document.evidence_of(query.finding(self._entry, key))))

    def launch_sizes(
        self,
        items: SupportsIndex | Iterable[SupportsIndex],
        *,
        kernel: LiveObject | None = None,
        local_bytes: SupportsIndex = 0,
    ) -> launch.Sizes:
        """The global and local sizes for `items` in one to three dimensions, in whole groups.

        The global size is padded, so the kernel must let the work-items beyond `items` idle.
        Given a pyopencl.Kernel, the group is within its limit, or is its reqd_work_group_size.
        `local_bytes` is the local memory that the arguments take for each work-item.
        """
        return launch.sizes(launch.counts_of(items), self._limits(kernel, local_bytes))

    def time_launch_sizes(
        self,
        queue: LiveObject,
        kernel: LiveObject,
        items: SupportsIndex | Iterable[SupportsIndex],
        candidates: Iterable[SupportsIndex | Iterable[SupportsIndex]] | None = None,
        *,
        local_bytes: SupportsIndex = 0,
    ) -> list[launch_timing.Timing]:
        """Time a pyopencl.Kernel with several local sizes, and list them with the fastest first.

        Set the kernel's arguments first. It runs many times, so it must be safe to repeat.
        A size that the driver refuses is left out. If the arguments take local memory, no group is
        larger than that of `launch_sizes` with the same `local_bytes`, unless it is a candidate.
        """
        counts = launch.counts_of(items)
        groups = None if candidates is None else [*map(launch.counts_of, candidates)]
        if any(len(group) != len(counts) for group in groups or ()):
            raise ValueError("each candidate should have as many dimensions as items has")
        from clinfo_plus.api import live

        live.expect(queue, "CommandQueue")
        live.expect(kernel, "Kernel")
        if groups is None:
            limits = self._limits(kernel, local_bytes)
            groups = [*map(list, launch_timing.candidates(counts, limits))]
            if local_bytes or live.has_local_arguments(kernel, queue):
                groups = [group for group in groups if math.prod(group) <= math.prod(groups[0])]
        return launch_timing.time_each(queue, kernel, counts, groups)

    def _limits(self, kernel: LiveObject | None, local_bytes: SupportsIndex = 0) -> launch.Limits:
        limits, each = launch.limits_of(self._usable()), operator.index(local_bytes)
        if kernel is not None:
            from clinfo_plus.api import live

            limits = live.kernel_limits(kernel, self._entry, limits, uses_local=each > 0)
        return launch.leaving(limits, each)

    def build_options(self, *, stable: bool = False, minimal: bool = False) -> list[str]:
        """A -D option for each known value, as `clinfo-plus export options` gives them.

        The `stable` ones leave out timings, so they do not defeat a kernel cache, and add any
        -cl-std that clinfo_plus.cl needs. The `minimal` ones are only what kernels usually need.
        They are the same for like cards, and leave -cl-std to you.
        """
        from clinfo_plus.profile.macros import extent_of, option_list

        return option_list(self._usable(), extent_of(stable=stable, minimal=minimal))


class Profile:
    """What `load` returns. `devices` has every device, whatever its status."""

    def __init__(self, view: View) -> None:
        self._view = view
        self.path = view.store.path
        self.probed_at = view.survey.probed_at
        self.default_device = view.survey.default_device
        self.devices = tuple(Device(entry, view) for entry in view.survey.devices)

    def __repr__(self) -> str:
        return f"<clinfo_plus.Profile {self.path}>"

    def device(self, which: str | int | LiveObject | None = None) -> Device:
        """A valid device: the first that an id, index, type or part of a name fits, or the default.

        Given a pyopencl device, context or queue, it is that device, or a sub-device's parent.
        Raises NotFoundError if there is none such, StaleProfileError if it or its driver has
        changed, and DeviceError if it is not valid.
        """
        if devices := _live_devices(which):
            from clinfo_plus.api import live

            return Device(live.entry_for(self._view, live.one(devices)), self._view, devices)
        return Device(self._entry(which), self._view)

    def _entry(self, which: object) -> Entry:
        if which is None or isinstance(which, str):
            return self._view.entry(which)
        if isinstance(which, SupportsIndex) and not isinstance(which, bool):
            if (index := operator.index(which)) not in range(len(self.devices)):
                self._view.current()
                raise NotFoundError(f"there is no device {index} among {len(self.devices)}.")
            return self._view.entry(str(index))
        raise TypeError(
            "a device is named by a text, an index, or a pyopencl device, context or queue, "
            f"not by {type(which).__name__}"
        )


def load(path: str | os.PathLike[str] | None = None) -> Profile:
    """The profile at `path` or $CLINFO_PLUS_PROFILE, else the system's with the user's additions.

    Raises NoProfileError, InputError if the file is damaged, or StaleProfileError if no device in
    it is current. A profile that is named is taken as it is, and is never stale.
    """
    view = locate(path)
    if all(entry.probe.stale for entry in view.survey.devices):
        view.current()
    return Profile(view)


def for_device(which: LiveObject) -> Device:
    """The device of a pyopencl device, context or queue, with or without a profile.

    If it has no current and valid entry, `why` gives the reason. The values that a driver can be
    asked for are then the driver's, and the others are None.
    """
    if not (devices := _live_devices(which)):
        raise TypeError(
            f"a pyopencl device, context or queue is needed, not {type(which).__name__}"
        )
    try:
        return load().device(which)
    except Error as error:
        from clinfo_plus.api import claims

        return Device(claims.entry_for(devices), None, devices, str(error))


def _live_devices(thing: object) -> list[Any]:
    if "pyopencl" not in sys.modules or thing is None or isinstance(thing, str | int):
        return []
    from clinfo_plus.api import live

    return live.devices_of(thing)


def include_dir() -> str:
    """The folder that holds clinfo_plus.h, clinfo_plus.cl and the tuned kernels."""
    return os.path.join(os.path.dirname(os.path.dirname(os.path.abspath(__file__))), "include")
