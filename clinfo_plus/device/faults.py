"""Telling apart the ways in which a step can fail."""

import pyopencl as cl

from clinfo_plus.profile.protocol import Fault

_BUSY_OR_FULL = {
    cl.status_code.DEVICE_NOT_AVAILABLE,
    cl.status_code.MEM_OBJECT_ALLOCATION_FAILURE,
    cl.status_code.OUT_OF_RESOURCES,
    cl.status_code.OUT_OF_HOST_MEMORY,
}

INTERPRETED = "the device is as slow as an interpreter, so its times mean nothing"


class StepError(Exception):
    """The step cannot be done on this device."""

    kind = "unable"


class WrongDataError(StepError):
    """A race-free kernel gave wrong data."""

    kind = "wrong"


class TransientError(StepError):
    kind = "passing"


class MissingDeviceError(StepError):
    kind = "missing"


class GroupRefusedError(Exception):
    """The driver refused a group that it had allowed. The step starts again with smaller ones."""


class DriverError(Exception):
    """A call that we made without pyopencl failed."""

    def __init__(self, function: str, code: int, log: str = "") -> None:
        name = cl.status_code.to_string(code, "error %d")
        super().__init__(f"{function} failed: {name} {log}".strip())
        self.code = code


def is_passing(error: Exception) -> bool:
    return isinstance(error, MemoryError) or code_of(error) in _BUSY_OR_FULL


def code_of(error: Exception) -> int | None:
    if isinstance(error, DriverError):
        return error.code
    record = error.args[0] if isinstance(error, cl.Error) and error.args else None
    return int(record.code()) if hasattr(record, "code") and record else None


def describe(error: Exception) -> str:
    return " ".join(str(error).split())[:600] or type(error).__name__


def classify(error: Exception) -> Fault:
    if isinstance(error, StepError):
        return Fault(error.kind, str(error))
    return Fault("passing" if is_passing(error) else "error", describe(error))
