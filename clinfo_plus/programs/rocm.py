"""ROCm's variables, which apply one after the other.

ROCR_VISIBLE_DEVICES chooses among the kernel's GPUs. Among what it leaves, OpenCL then goes by
GPU_DEVICE_ORDINAL, and HIP by HIP_VISIBLE_DEVICES or else CUDA_VISIBLE_DEVICES.
"""

import os
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from clinfo_plus.host import hardware, kfd
from clinfo_plus.profile.model import Entry

ROCR, ORDINAL = "ROCR_VISIBLE_DEVICES", "GPU_DEVICE_ORDINAL"
HIP, CUDA = "HIP_VISIBLE_DEVICES", "CUDA_VISIBLE_DEVICES"
# Some releases take an empty value for none at all, and systemd's environment.d refuses one.
NOTHING = "-1"


class _Agent(NamedTuple):
    item: str  # what ROCR_VISIBLE_DEVICES calls it
    address: str | None = None
    id: str = ""


def _agents() -> list[_Agent]:
    """ROCr numbers the GPUs whose render nodes this process can open."""
    usable = [
        node
        for node in kfd.gpus()
        if os.access(f"{hardware.DEV}/dri/renderD{node.render_minor}", os.R_OK | os.W_OK)
    ]
    ids = [f"GPU-{node.unique_id:016x}" if node.unique_id else "" for node in usable]
    unique = all(ids) and len(set(ids)) == len(ids)
    return [
        _Agent(id if unique else str(index), node.address, id)
        for index, (node, id) in enumerate(zip(usable, ids, strict=True))
    ]


def _chosen(value: str, agents: Sequence[_Agent]) -> list[tuple[str, _Agent]]:
    """Each item with its GPU. The first item that names none ends the list."""
    found: dict[_Agent, str] = {}
    for item in map(str.strip, value.split(",")):
        by_id = [a for a in agents if len(item) > 4 and a.id.upper().startswith(item.upper())]
        named = by_id or [agent for index, agent in enumerate(agents) if str(index) == item]
        if len(named) != 1 or named[0] in found:
            break
        found[named[0]] = item
    return [(item, agent) for agent, item in found.items()]


def _visible(environment: Mapping[str, str], least: int = 0) -> list[_Agent]:
    """Without the kernel's topology, as under WSL, there are taken to be `least` GPUs."""
    agents, given = _agents(), environment.get(ROCR)
    if not agents and least:
        items = given.split(",") if given else map(str, range(least))
        return [_Agent(item.strip()) for item in items]
    return (
        agents if given is None else [a._replace(item=item) for item, a in _chosen(given, agents)]
    )


def _narrowed(value: str | None, visible: Sequence[_Agent]) -> list[_Agent]:
    return [agent for _, agent in _chosen(value, visible)] if value else [*visible]


def addresses(environment: Mapping[str, str]) -> list[str | None] | None:
    """Of the GPUs that the variables leave to both OpenCL and HIP. None without a topology."""
    visible = _visible(environment)
    values = (environment.get(name) for name in (ORDINAL, HIP))
    lists = [_narrowed(None if v == environment.get(ROCR) else v, visible) for v in values]
    return [agent.address for agent in lists[0] if agent in lists[1]] if _agents() else None


def mask(
    environment: Mapping[str, str],
    listed: Sequence[Entry],
    kept: Sequence[Entry],
    hidden: Sequence[Entry],
    *,
    alone: bool = False,
) -> dict[str, str]:
    """`listed` is what ROCm's OpenCL driver offers. Cards of other drivers can be hidden too."""
    ordinals = [
        int(n) + 1 for n in environment.get(ORDINAL, "").split(",") if n.isdecimal() and len(n) < 4
    ]
    visible = _visible(environment, max([len(listed), *ordinals]) if listed else 0)
    by_position = dict(
        zip((e.id for e in listed), _narrowed(environment.get(ORDINAL), visible), strict=False)
    )

    def agents_of(entry: Entry) -> list[_Agent]:
        found = [a for a in visible if a.address and a.address == entry.pci_address]
        placed = [by_position[entry.id]] if entry.id in by_position else []
        return found if len(found) == 1 else placed or found

    first = [agent for entry in kept for agent in agents_of(entry)]
    taken = [*first, *(agent for entry in hidden for agent in agents_of(entry))]
    wanted = first + [agent for agent in visible if agent not in taken and not alone]
    if wanted == visible:
        return {}
    found = {ROCR: ",".join(agent.item for agent in wanted) or NOTHING}
    hips = environment.get(HIP) or environment.get(CUDA)
    for name, value in ((ORDINAL, environment.get(ORDINAL)), (HIP, hips)):
        if value:
            # Slurm gives every variable the same items, and means all of them.
            before = _narrowed(None if value == environment.get(ROCR) else value, visible)
            indexes = [str(index) for index, agent in enumerate(wanted) if agent in before]
            found[name] = ",".join(indexes) or NOTHING
    return found


def beside_cuda(environment: Mapping[str, str], masks: Mapping[str, str]) -> dict[str, str]:
    """What keeps HIP from taking our CUDA_VISIBLE_DEVICES for its own."""
    count = len(_visible({**environment, **masks}))
    if CUDA not in masks or HIP in masks or environment.get(HIP) or not count:
        return {}
    return {HIP: environment.get(CUDA) or ",".join(map(str, range(count)))}
