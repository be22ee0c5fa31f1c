"""The GPUs that the kernel knows of, whether or not an OpenCL driver offers them."""

import glob
import os
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from clinfo_plus.host import hardware
from clinfo_plus.profile import cards
from clinfo_plus.profile.model import Entry

NVIDIA, AMD, INTEL = 0x10DE, 0x1002, 0x8086
UNBOUND, WSL = "unbound", "dxgkrnl"  # as modules
_VENDORS = {NVIDIA: "NVIDIA", AMD: "AMD", INTEL: "Intel"}
# By kernel module, the families of drivers that can use its cards, the vendor's own first.
_FAMILIES = {
    "nvidia": ("nvidia",),
    "amdgpu": ("amd", "rusticl", "clover"),
    "radeon": ("clover",),
    "mali": ("mali",),
    **dict.fromkeys(("i915", "xe"), ("neo", "rusticl")),
}
# Rusticl's name for the hardware that a kernel module runs.
_GALLIUM = {
    "amdgpu": "radeonsi",
    "nouveau": "nouveau",
    "asahi": "asahi",
    **dict.fromkeys(("i915", "xe"), "iris"),
    **dict.fromkeys(("panfrost", "panthor"), "panfrost"),
    **dict.fromkeys(("adreno", "msm", "msm_dpu", "msm_mdp"), "freedreno"),
}


class Gpu(NamedTuple):
    title: str  # it starts a sentence
    module: str
    address: str | None = None
    vendor: int | None = None

    @property
    def gallium(self) -> str | None:
        """What RUSTICL_ENABLE must name for it."""
        return _GALLIUM.get(self.module)

    @property
    def families(self) -> Sequence[str]:
        return _FAMILIES.get(self.module, ("rusticl",) if self.gallium else ())

    @property
    def is_integrated(self) -> bool:
        """Intel's is on the first bus, and AMD's alone measures the northbridge's voltage."""
        sensor = glob.glob(f"{hardware.SYS}/bus/pci/devices/{self.address}/hwmon/*/in1_input")
        on_first_bus = self.vendor == INTEL and (self.address or "").startswith("0000:00:")
        return on_first_bus or (self.vendor == AMD and bool(sensor)) or not self.vendor

    @property
    def is_given_away(self) -> bool:
        """To a virtual machine."""
        return self.module.startswith(("vfio", "pci-stub"))


def of_machine() -> list[Gpu]:
    found = [*_on_a_bus()]
    nodes = [os.path.basename(path) for path in hardware.nodes()]
    if all(gpu.vendor != NVIDIA for gpu in found):
        # A sandbox may have the nodes, and no view of the bus.
        own = (node for node in nodes if re.fullmatch("nvidia[0-9]+", node))
        found += [Gpu(f"The NVIDIA GPU behind /dev/{node}", "nvidia", None, NVIDIA) for node in own]
    found += [Gpu(f"The GPU behind /dev/{n}", "mali") for n in nodes if n.startswith("mali")][:1]
    return found + [Gpu("The GPU", WSL)] * ("dxg" in nodes)


def _on_a_bus() -> Iterator[Gpu]:
    for address, description in hardware.accelerators().items():
        model, *kernel = description.split()
        if not re.fullmatch("[0-9a-f]{4}:[0-9a-f]{4}", model):
            yield from [Gpu(f"The GPU at {address}", model, address)] * (model in _GALLIUM)
            continue
        vendor = int(model[:4], 16)
        # NPUs and crypto engines are accelerators too, but not for OpenCL.
        if vendor in _VENDORS and (vendor != INTEL or hardware.is_display(address)):
            title = f"The {_VENDORS[vendor]} device {model} at {address}"
            yield Gpu(title, kernel[0], address, vendor)


def matter(missing: Sequence[Gpu], devices: Sequence[Entry]) -> bool:
    """Few people want an integrated GPU where another one works."""
    has_gpu = any(entry.type == "gpu" for entry in devices)
    return not (has_gpu and all(gpu.is_integrated for gpu in missing))


def unclaimed(devices: Sequence[Entry]) -> Iterator[Gpu]:
    """Those that none of the devices is."""
    present, offered = of_machine(), cards.cards([e for e in devices if e.type != "cpu"])
    addresses = {entry.pci_address for entry in devices}
    known = {gpu.address for gpu in present} - {None}
    # A card with no address accounts for one GPU of its vendor, and no more.
    others = (card for card in offered if known.isdisjoint(e.pci_address for e in card))
    nameless = [card[0].reported.get("vendor_id") for card in others]
    for gpu in present:
        if (gpu.address and gpu.address in addresses) or (offered and not gpu.vendor):
            continue
        if gpu.vendor in nameless:
            nameless.remove(gpu.vendor)
        else:
            yield gpu
