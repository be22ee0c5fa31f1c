"""What a parent and its child say to each other, a line of JSON at a time.

    parent: Job
    child:  Step          "I would do this next"
    parent: Turn          go ahead or leave it out, and what is known so far
    child:  Outcome       ... and so on for each step
    warden: Exit          how the child ended

The child keeps no findings, so after a crash a new one carries on at the next step.
"""

import json
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from clinfo_plus.profile import document
from clinfo_plus.profile.model import EMPTY, Check, Entry, Finding, Findings

OPEN = "open"  # the name of the Step that every new child must repeat
END = "end"  # the name of the Step that says there are no more


class Job(NamedTuple):
    library: str
    stages: Sequence[str]  # see device.steps
    timeout: float
    cache_key: str = ""  # see device.loading.separate_caches


class Step(NamedTuple):
    name: str
    title: str
    keys: Sequence[str] = ()  # the values that are lost if it fails
    essential: bool = False  # whether the device is lost instead
    alone: bool = False  # whether it can be repeated without the steps round it
    stage: str = ""
    progress: float = 0

    @property
    def errand(self) -> str:
        """What it is noted as, to be repeated. A value's confirmation goes with its experiment."""
        return f"{self.stage}/{self.name.removeprefix('confirm ')}"


class Turn(NamedTuple):
    go: bool
    entry: Entry | None
    overrides: Mapping[str, Any] = EMPTY


class Fault(NamedTuple):
    """Why a step gave nothing.

    unable   The experiment cannot be made on this device.
    wrong    Race-free kernels gave wrong data.
    error    A call to the driver failed.
    fatal    The process died or hung.
    passing  The device was busy or full.
    missing  The driver does not list the device now.
    """

    kind: str
    reason: str

    @property
    def may_pass(self) -> bool:
        return self.kind in ("passing", "missing")


class Outcome(NamedTuple):
    findings: Findings = EMPTY
    checks: Sequence[Check] = ()
    samples: Any = None
    devices: Sequence[Entry] = ()
    libraries: Sequence[str] = ()
    fault: Fault | None = None

    @property
    def disturbed(self) -> bool:
        """Whether the device was busy, so that the step is worth taking again."""
        busy = any(finding.details.get("busy") for finding in self.findings.values())
        return busy or bool(self.fault and self.fault.may_pass)


class Exit(NamedTuple):
    status: int  # as in subprocess: a signal's number is negative


Message = Job | Step | Turn | Outcome | Exit


def encode(message: Message) -> bytes:
    fields = message._asdict()
    if isinstance(message, Turn) and message.entry:
        fields["entry"] = document.from_entry(message.entry)
    if isinstance(message, Outcome):
        fields["devices"] = [document.from_entry(entry) for entry in message.devices]
    line = json.dumps([type(message).__name__, fields], default=dict, allow_nan=False)
    return line.encode() + b"\n"


def decode(line: bytes) -> Message:
    """The message in `line`, or ValueError."""
    try:
        kind, fields = json.loads(line)
        if kind == "Turn" and fields["entry"]:
            fields["entry"] = document.to_entry(fields["entry"])
        if kind == "Outcome":
            fields["findings"] = {key: Finding(*f) for key, f in fields["findings"].items()}
            fields["checks"] = [Check(*check) for check in fields["checks"]]
            fields["devices"] = [document.to_entry(entry) for entry in fields["devices"]]
            fields["fault"] = fields["fault"] and Fault(*fields["fault"])
        message: Message = {m.__name__: m for m in (Job, Step, Turn, Outcome, Exit)}[kind](**fields)
    except (TypeError, KeyError, AttributeError, RecursionError) as error:
        raise ValueError(f"not a message: {error}") from None
    return message
