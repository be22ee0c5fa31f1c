"""The profile, for Python programs."""

import operator
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Protocol

from clinfo_plus import topics
from clinfo_plus.host.locate import locate
from clinfo_plus.profile import document, layout, query
from clinfo_plus.profile.model import Entry, Survey

# Enough to fill any SIMD group several times, and few enough for kernels with many registers.
_USUAL_GROUP = 256
_DEEPEST_GROUP = 64  # NVIDIA's limit for the third side


class LiveDevice(Protocol):
    """A pyopencl.Device, which this module must not import."""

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

    def launch_sizes(self, items: int | Sequence[int]) -> tuple[tuple[int, ...], tuple[int, ...]]:
        """The global and local sizes for `items` in one to three dimensions, in whole groups.

        The global size is padded, so the kernel must let the work-items beyond `items` idle.
        """
        counts = [*map(operator.index, items if isinstance(items, Sequence) else [items])]
        if not 1 <= len(counts) <= 3 or min(counts) < 1:
            raise ValueError(f"items should be one to three counts above 0, not {items!r}")
        limit = self.launch.max_group_size or 1
        multiple = self.simd.group_size or 1
        size = min(limit, _USUAL_GROUP)
        size = size // multiple * multiple or size
        local = [size, 1, 1]
        if len(counts) > 1 and (best := self.launch.best_shape) and best[0] * best[-1] <= limit:
            local[:2] = best[0], best[-1]
        # A group much wider than the work would mostly idle: spend its work-items on the next side.
        while local[0] % (2 * multiple) == 0 and local[0] >= 2 * counts[0]:
            local[:2] = local[0] // 2, local[1] * 2
        while len(counts) > 1 and local[1] % 2 == 0 and local[1] >= 2 * counts[1]:
            spare = len(counts) > 2 and local[2] < min(counts[2], _DEEPEST_GROUP)
            local[1:] = local[1] // 2, local[2] * (2 if spare else 1)
        sides = list(zip(counts, local, strict=False))
        return tuple(-(-n // side) * side for n, side in sides), tuple(side for _, side in sides)

    def build_options(self, *, stable: bool = False) -> list[str]:
        """A -D option for each known value, as `clinfo-plus export options` gives them.

        The `stable` ones leave out timings, so they do not defeat a kernel cache, and add any
        -cl-std that clinfo_plus.cl needs.
        """
        from clinfo_plus.formats.builds import option_list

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

    def device(self, which: str | int | LiveDevice | None = None) -> Device:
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
