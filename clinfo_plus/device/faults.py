"""Telling apart the ways in which an experiment can fail."""

import re
import traceback

import pyopencl as cl

from clinfo_plus.profile.protocol import Fault, FaultKind

_BUSY_OR_FULL = {
    cl.status_code.DEVICE_NOT_AVAILABLE,
    cl.status_code.MEM_OBJECT_ALLOCATION_FAILURE,
    cl.status_code.OUT_OF_RESOURCES,
    cl.status_code.OUT_OF_HOST_MEMORY,
}

INTERPRETED = "the device is as slow as an interpreter, so its times mean nothing"


class ProbeError(Exception):
    """The experiment cannot be made on this device."""

    kind: FaultKind = "unsupported"


class BuildError(ProbeError):
    kind = "error"

    def __init__(self, kernel: str, log: str) -> None:
        # A log can name temporary files, and a reason should be the same each time.
        first = re.search(r"error:(?: \S+:\d+:\d+:)? +([^\n]+)", log, re.IGNORECASE)
        self.summary = first[1].strip()[:200] if first else " ".join(log.split())[:300]
        super().__init__(f"the kernel {kernel} did not build: {self.summary}")
        self.log = log


class WrongOutputError(ProbeError):
    """An experiment's kernel gave wrong output. That costs its samples, and condemns nothing."""


class WrongDataError(ProbeError):
    """A race-free kernel gave wrong data."""

    kind = "wrong"

    def __init__(self, flaw: str) -> None:
        super().__init__(f"{flaw}. The hardware or its driver is at fault.")


class BusyError(ProbeError):
    kind = "busy"


class BarredKernelError(Exception):
    """The kernel once took the machine down. No experiment may work around this."""


class GroupRefusedError(Exception):
    """The driver refused a group that it had allowed. The experiment restarts with smaller ones."""


class DriverError(Exception):
    """A call that we made without pyopencl failed."""

    def __init__(self, function: str, code: int, log: str = "") -> None:
        name = cl.status_code.to_string(code, "error %d")
        super().__init__(f"{function} failed: {name} {log}".strip())
        self.code = code


# What an experiment may catch in order to try something else, unless it `is_transient`.
FAILURES = ProbeError, DriverError, cl.Error


def is_transient(error: Exception) -> bool:
    return isinstance(error, MemoryError | BusyError) or code_of(error) in _BUSY_OR_FULL


def code_of(error: Exception) -> int | None:
    if isinstance(error, DriverError):
        return error.code
    record = error.args[0] if isinstance(error, cl.Error) and error.args else None
    return int(record.code()) if hasattr(record, "code") and record else None


def describe(error: Exception) -> str:
    return " ".join(str(error).split())[:600] or type(error).__name__


def classify(error: Exception) -> Fault:
    detail = "".join(traceback.format_exception(error))
    if isinstance(error, BuildError):
        detail += error.log
    if isinstance(error, ProbeError):
        return Fault(error.kind, str(error), detail)
    if isinstance(error, BarredKernelError):
        return Fault("unsupported", str(error), detail)
    if isinstance(error, MemoryError):
        return Fault("host", "the host is out of memory", detail)
    # Under a memory limit, the driver may leave no room for one of numpy's libraries.
    if isinstance(error, ImportError) and "failed to map segment" in str(error):
        return Fault("host", describe(error), detail)
    if isinstance(error, FAILURES):
        kind: FaultKind = "refused" if is_transient(error) else "error"
        return Fault(kind, describe(error), detail, code_of(error))
    bug = f"clinfo-plus itself failed with {type(error).__name__}: {describe(error)}"
    return Fault("bug", f"{bug} (--verbose shows where)", detail)
