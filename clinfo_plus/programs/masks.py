"""Each driver's own way to hide and reorder its devices.

A new value replaces the caller's, so it is made from the caller's own items.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from clinfo_plus.host import families, rusticl
from clinfo_plus.profile.model import Entry
from clinfo_plus.programs import rocm
from clinfo_plus.programs.rocm import CUDA

# The families whose variables can reorder, and also bind CUDA and HIP programs.
COMPUTE = ("nvidia", "amd")
Mask = dict[str, str]


class Share(NamedTuple):
    """Of one driver's devices."""

    listed: Sequence[Entry]  # in the driver's order
    kept: Sequence[Entry]  # in the order that is wanted
    environment: Mapping[str, str]
    alone: bool = False  # whether a card that the driver does not list must be hidden too

    def pick(self, items: Sequence[str]) -> list[str] | None:
        """Of one item for each listed device, those for the kept ones."""
        enough = len(items) >= len(self.listed)
        return [items[self.listed.index(entry)] for entry in self.kept] if enough else None


def choices(library: str, share: Share) -> list[Mask]:
    """The masks to try, the best first. None is needed if nothing is hidden or moved."""
    family = families.name_of(library)
    moved = family in COMPUTE and [*share.kept] != [*share.listed]
    needed = moved or len(share.kept) < len(share.listed)
    return [*_MAKERS[family](share)] if needed and family in _MAKERS else []


def _items(value: str) -> list[str]:
    return [item.strip() for item in value.split(",") if item.strip()]


def _indexes(share: Share) -> list[str]:
    return [str(index) for index in range(len(share.listed))]


def _nvidia(share: Share) -> Iterator[Mask]:
    """A UUID still means its card if the program sets CUDA_DEVICE_ORDER."""
    uuids = [f"GPU-{entry.uuid}" for entry in share.listed if entry.uuid]
    given = share.environment.get(CUDA)
    for items in [uuids, _indexes(share)] if given is None else [_items(given)]:
        if (picked := share.pick(items)) is not None:
            yield {CUDA: ",".join(picked) or rocm.NOTHING}


def _amd(share: Share) -> Iterator[Mask]:
    hidden = [entry for entry in share.listed if entry not in share.kept]
    if mask := rocm.mask(share.environment, share.listed, share.kept, hidden, alone=share.alone):
        yield mask


def _neo(share: Share) -> Iterator[Mask]:
    """It takes no UUID, and keeps its own order."""
    given = [
        item for item in _items(share.environment.get("ZE_AFFINITY_MASK", "")) if item != "default"
    ]
    # With tiles, as in 0.0,0.1,2, several items make one device.
    by_card: dict[str, list[str]] = {}
    for item in sorted(dict.fromkeys(given), key=lambda item: item.partition(".")[0].zfill(9)):
        by_card.setdefault(item.partition(".")[0], []).append(item)
    if picked := share.pick([",".join(items) for items in by_card.values()] or _indexes(share)):
        yield {"ZE_AFFINITY_MASK": ",".join(sorted(picked))}


def _rusticl(share: Share) -> Iterator[Mask]:
    """An index counts the devices of one Gallium driver."""
    enabled = rusticl.enabled(share.environment)
    hardware = next((name for name in enabled if name != "llvmpipe"), "")
    by_driver: dict[str, list[Entry]] = {}
    for entry in share.listed:
        by_driver.setdefault(rusticl.driver_of(entry) or hardware, []).append(entry)
    wanted = {}
    for name, entries in by_driver.items():
        given = sorted(set(enabled.get(name, ())))
        pairs = zip(given or range(len(entries)), entries, strict=False)
        if kept := [index for index, entry in pairs if entry in share.kept]:
            wanted[name] = given if len(kept) == len(entries) else kept
    yield {rusticl.VARIABLE: rusticl.setting(wanted)}


def _pocl(share: Share) -> Iterator[Mask]:
    """It takes only a count of each kind of device, and gives the first so many."""
    counts = Counter(map(_pocl_kind, share.kept))
    yield {"POCL_DEVICES": " ".join(counts.elements())}
    # Where a device's name does not show its kind, the caller's own word for it may.
    if len(given := set(share.environment.get("POCL_DEVICES", "").split())) == 1:
        yield {"POCL_DEVICES": " ".join([*given] * len(share.kept))}


def _pocl_kind(entry: Entry) -> str:
    build = entry.reported.get("device_version", "").partition("HSTR: ")[2]
    kinds = ("cpu-minimal", "cpu-tbb", "pthread", "basic", "cuda", "level0", "cpu")
    names = (entry.name.lower(), build.lower().removeprefix("pocl-"))
    return next((kind for kind in kinds for name in names if name.startswith(kind)), "cpu")


_MAKERS: dict[str, Callable[[Share], Iterator[Mask]]] = {
    "nvidia": _nvidia,
    "amd": _amd,
    "neo": _neo,
    "rusticl": _rusticl,
    "pocl": _pocl,
}


def for_cuda(
    good: Sequence[Entry], bad: Sequence[Entry], environment: Mapping[str, str]
) -> Mask | None:
    """For NVIDIA's cards where its OpenCL driver cannot be asked. None if there is no way."""
    if not good:
        return {CUDA: rocm.NOTHING}
    uuids, given = [f"GPU-{entry.uuid}" for entry in good if entry.uuid], environment.get(CUDA)
    if given is None:
        return {CUDA: ",".join(uuids)} if len(uuids) == len(good) else None
    if not all(item.startswith("GPU-") for item in _items(given)):
        return None
    kept = [i for i in _items(given) if not any(f"GPU-{e.uuid}".startswith(i) for e in bad)]
    return {} if kept == _items(given) else {CUDA: ",".join(kept) or rocm.NOTHING}
