"""Every probe's declaration, and the tables that follow from them.

Loading them all takes some milliseconds, so `get` and `load` import this only when they must.
"""

import importlib
import os
from collections.abc import Iterable

from clinfo_plus import probes
from clinfo_plus.errors import InputError, did_you_mean
from clinfo_plus.profile import features, layout, timings
from clinfo_plus.profile.declaration import Probe

# These topics open a profile. Others follow in the order of their probes.
_FIRST_TOPICS = ["simd", "local_memory", "fp64", "launch"]
_DEPTHS = ["quick", "full", "audit"]


def _declared() -> dict[str, Probe]:
    [root] = probes.__path__
    folders = (name for name in os.listdir(root) if os.path.isfile(f"{root}/{name}/__init__.py"))
    modules = (importlib.import_module(f"clinfo_plus.probes.{name}") for name in sorted(folders))
    return {probe.name: probe for module in modules for probe in module.PROBES}


def _with_needs(chosen: Iterable[Probe], known: dict[str, Probe]) -> dict[str, Probe]:
    """`chosen` in their order, each after the probes that it needs."""
    ordered: dict[str, Probe] = {}
    for probe in chosen:
        ordered |= _with_needs((known[name] for name in probe.needs), known) | {probe.name: probe}
    return ordered


def _in_order(known: dict[str, Probe]) -> dict[str, Probe]:
    ranked = sorted(
        known.values(), key=lambda probe: (_DEPTHS.index(probe.depth), not probe.essential)
    )
    return _with_needs(ranked, known)


# In the order in which they run.
PROBES = _in_order(_declared())
# The areas of an audit, each with the name of its probe, which is also its key.
AUDITED = {name.partition(".")[2]: name for name, p in PROBES.items() if p.depth == "audit"}
OWNERS = {key: probe for probe in PROBES.values() for key in probe.keys}
METHODS = (
    timings.METHODS
    | features.METHODS
    | {k: v for p in PROBES.values() for k, v in p.methods.items()}
)

_LISTED = sorted(PROBES.values(), key=lambda probe: (_DEPTHS.index(probe.depth), probe.essential))
_FIELDS = [field for probe in _LISTED for field in probe.fields]
_TOPICS = _FIRST_TOPICS + [field.key.partition(".")[0] for field in _FIELDS]
# The measured values, topic by topic.
VALUES = {f.key: f for f in sorted(_FIELDS, key=lambda f: _TOPICS.index(f.key.partition(".")[0]))}
# Every key that `get` takes.
KEYS = {**VALUES, **layout.KEYS}


def named(name: str) -> list[Probe]:
    """The probes that a probe's name, a folder's name or a value's key stands for."""
    word = name.strip().lower()
    found = [probe for probe in PROBES.values() if word in (probe.name, probe.folder, *probe.keys)]
    if not found:
        folders = dict.fromkeys(probe.folder for probe in PROBES.values())
        raise InputError(f"there is no probe {name!r}. {did_you_mean(word, folders)}")
    return found


def resting_on(key: str) -> list[str]:
    """The keys that are measured again when this one's value changes."""
    needed = OWNERS[key].name if VALUES[key].stable else None
    return [other for probe in PROBES.values() if needed in probe.needs for other in probe.keys]


def needed_by(chosen: Iterable[Probe]) -> set[str]:
    """The names of `chosen`, and of all that must run before them."""
    essential = [probe for probe in PROBES.values() if probe.essential]
    return set(_with_needs([*essential, *chosen], PROBES))
