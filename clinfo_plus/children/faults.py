"""What each kind of fault means, to every command."""

from typing import NamedTuple

from clinfo_plus.profile.protocol import Fault, FaultKind
from clinfo_plus.profile.readings import Readings

MOST_IDLE_PERCENT = 5
# A context takes up to half a GiB and so does the copy test. A desktop leaves most of a card free.
ROOMY_BYTES, MOST_IDLE_SHARE = 2 << 30, 0.25
LEAST_CONTEXT_BYTES = 64 << 20
# No code is a failed build. Then CL_MAP_FAILURE, and CL_INVALID_VALUE, _OPERATION and _BUFFER_SIZE.
_UNSUITED = (None, -12, -30, -59, -61)
# CL_MEM_OBJECT_ALLOCATION_FAILURE, CL_OUT_OF_RESOURCES and CL_OUT_OF_HOST_MEMORY.
LACKING = (-4, -5, -6)


class Meaning(NamedTuple):
    outcome: str  # of a probe
    check: str  # in a self-test
    verdict: str  # on a card's health


_NOT_ITS_FAULT = Meaning("postponed", "inconclusive", "untested")
_MEANINGS: dict[FaultKind, Meaning] = {
    # Race-free kernels gave wrong data.
    "wrong": Meaning("wrong", "failed", "wrong"),
    # A build or a call failed, or the device refused work while it was idle and empty.
    "error": Meaning("error", "failed", "failed"),
    # The process died or hung.
    "crash": Meaning("crashed", "failed", "failed"),
    # It must not be opened, since it took the machine down or keeps crashing its driver.
    "barred": Meaning("postponed", "failed", "failed"),
    # It has left the bus, or its driver does not list it although nothing hides it.
    "missing": Meaning("postponed", "failed", "missing"),
    # The experiment cannot be made on this device.
    "unsupported": Meaning("done", "inconclusive", "untested"),
    # Something other than ourselves shows that it is in use.
    "busy": _NOT_ITS_FAULT._replace(verdict="busy"),
    # This process may not see it, or must leave it alone.
    "hidden": _NOT_ITS_FAULT._replace(verdict="hidden"),
    # It refused work, and no sensor can tell whether it is in use.
    "refused": _NOT_ITS_FAULT,
    # It was unplugged, or another card has its place. The profile is behind.
    "replaced": _NOT_ITS_FAULT,
    # It has another address now. The profile is behind.
    "moved": _NOT_ITS_FAULT,
    # The machine has just booted, and its driver may not have started.
    "late": _NOT_ITS_FAULT,
    # The host was short of something, stopped the process, or gave it other libraries.
    "host": _NOT_ITS_FAULT,
    # Our own code raised.
    "bug": _NOT_ITS_FAULT,
}


def meaning(fault: Fault) -> Meaning:
    return _MEANINGS[fault.kind]


def is_transient(fault: Fault | None) -> bool:
    """Whether it says nothing about the values that a probe has found."""
    return bool(fault and meaning(fault).outcome == "postponed")


def may_not_suit(fault: Fault) -> bool:
    """Whether a sound driver that lacks something would answer so."""
    return fault.kind == "unsupported" or (fault.kind == "error" and fault.code in _UNSUITED)


def of_refusal(fault: Fault, readings: Readings) -> Fault:
    """Drivers give the same errors for a full card, one in exclusive use and a dead one.

    The `readings` are from after our own process had left the card.
    """
    if readings.lost:
        return fault._replace(kind="error", reason=f"{fault.reason}; its driver has lost the card")
    if readings.compute_mode == "prohibited":
        return fault._replace(kind="host", reason="its compute mode prohibits all contexts")
    if witness := _occupant(readings):
        if fault.kind == "error" and readings.compute_mode == "shared" and not _is_full(readings):
            # Sharing a card gives no such error. The other process may be stuck on a dead one.
            return fault._replace(kind="refused", reason=f"{fault.reason}, while {witness}")
        return fault._replace(kind="busy", reason=f"{fault.reason}; {witness}")
    free = readings.free_bytes
    if free is None or (free < ROOMY_BYTES and readings.total_bytes is None):
        unknown = "no sensor can tell whether it is in use"
        return fault._replace(kind="refused", reason=f"{fault.reason}; {unknown}")
    return fault._replace(kind="error", reason=f"{fault.reason}, although it is not in use")


def _occupant(readings: Readings) -> str | None:
    if readings.processes:
        return "another process is using it"
    # In a container, NVML may not show the process that has the card.
    taken = readings.compute_mode == "exclusive" and _used(readings) > LEAST_CONTEXT_BYTES
    return "its memory is in use" if taken or _is_full(readings) else None


def _used(readings: Readings) -> int:
    total, free = readings.total_bytes, readings.free_bytes
    return total - free if total and free is not None else 0


def _is_full(readings: Readings) -> bool:
    little = (readings.free_bytes or 0) < ROOMY_BYTES
    return little and _used(readings) > MOST_IDLE_SHARE * (readings.total_bytes or 0)


def other_work(readings: Readings) -> str | None:
    """What shows that others are running kernels. Some cards read 100% for any open queue."""
    if (readings.busy_percent or 0) > MOST_IDLE_PERCENT and readings.processes != 0:
        return f"other work keeps the device {readings.busy_percent:g}% busy"
    return None
