"""Requests to one driver. Its child process starts when needed, and is replaced when lost."""

from collections.abc import Mapping
from typing import NamedTuple, TypeVar

from clinfo_plus.children import child, faults
from clinfo_plus.children.child import ChildLostError
from clinfo_plus.host import families, fingerprint, pocl, trouble
from clinfo_plus.host.watcher import Watcher
from clinfo_plus.logs.journal import HEALTH, Journal
from clinfo_plus.profile.model import EMPTY, Driver
from clinfo_plus.profile.protocol import Fault, Message, Notice, Request, Result, Start

# An attempt launches only tiny kernels, so one that hangs need not cost a whole timeout.
ATTEMPT_SECONDS = 30
Kind = TypeVar("Kind", bound="Supervisor")


class Answer(NamedTuple):
    result: Result
    opened: bool = True  # False if the fault came before the request itself
    avoid: Mapping[str, str] = EMPTY  # the attempts that crashed the driver, and how
    hung: bool = False  # whether its fault is that no answer came


class Supervisor:
    def __init__(
        self,
        driver: Driver,
        environment: Mapping[str, str],
        timeout: float,
        watcher: Watcher,
        journal: Journal | None = None,
        spare: "child.Child | None" = None,
        role: str = "driver",
    ) -> None:
        """Only `access` makes these. `spare` was started early, and is now ours to close."""
        self._driver, self._timeout, self._watcher = driver, timeout, watcher
        self._environment, self._journal = environment, journal
        self._child, self._ready, self._role = spare, False, role
        self._attempt, self._hung = "", False
        self._lingers = False  # whether a child of ours may still be on the device
        self.libraries: list[str] = []  # all that the driver has loaded
        self.output = ""  # the last of what it has printed

    def __enter__(self: Kind) -> Kind:
        return self

    def __exit__(self, *_: object) -> None:
        self.release()
        if self._journal:
            self._journal.close()

    def ask(self, request: Request, title: str) -> Answer:
        """`title` completes "while ..." in the reason for a fault."""
        avoid: dict[str, str] = {}
        while True:
            fresh = not self._ready
            if fresh and (failure := self._start(request)):
                return Answer(failure, opened=False)
            result = self._exchange(request._replace(avoid={**request.avoid, **avoid}))
            if not (self._attempt and result.fault and result.fault.kind == "crash"):
                # That a probe does not suit the device is no failure, and needs no "while".
                unsuited = request.subject and result.fault and result.fault.kind == "unsupported"
                result = result if unsuited else _during(title, result)
                return Answer(result, avoid=avoid, hung=self._hung)
            # In a child that has done other work, that work may have been the cause.
            if fresh or self._hung:
                avoid[self._attempt] = f"it crashed the driver: {result.fault.reason}"

    def _start(self, request: Request) -> Result | None:
        """Start a child and open the request's device, or give the failure."""
        key = fingerprint.cache_key(self._driver.library, self._environment)
        journal = self._journal.open() if self._journal else None
        started = self._exchange(Start(self._driver.path or "", self._timeout, key, journal))
        if started.fault:
            # No driver has been loaded yet.
            started = started._replace(fault=started.fault._replace(kind="host"))
            return _during("starting a process for the driver", started)
        if self._child:
            # Python's warnings as it starts must not be quoted as the driver's words.
            self._child.drop_output()
        if request.entry:
            opened = self._exchange(Request("open", entry=request.entry))
            if opened.fault:
                self.release()
                return _during("opening the device", opened)
        self._ready = True
        return None

    def _exchange(self, message: Start | Request) -> Result:
        self._attempt, self._hung = "", False
        try:
            self._child = self._child or child.Child(self._environment, self._role)
            pauses = self._child.pauses
            result = self._converse(self._child, message)
            result = result._replace(disturbed=result.disturbed or self._child.pauses > pauses)
        except ChildLostError as lost:
            result, self._hung = Result(fault=lost.fault), lost.hung
        self.libraries += result.libraries
        self.output = self._child.output if self._child else ""
        # After a failed call, a context may fail all that follow.
        if result.fault and result.fault.kind != "unsupported":
            self.release()
        result = self._excuse(result)
        if result.fault and result.fault.kind != "unsupported":
            self._watcher.detail(result.fault.detail)
        return result

    def _converse(self, worker: "child.Child", message: Message) -> Result:
        # Syncing a note for each step of a burn would leave the card idle meanwhile.
        health = isinstance(message, Request) and message.action == "health"
        if self._journal and isinstance(message, Request):
            self._journal.note("step", HEALTH if health else message.subject or message.action)
        timeout = self._timeout
        while True:
            worker.send(message)
            message = worker.receive(timeout, self._watcher.pulse)
            if isinstance(message, Result):
                return message
            if not isinstance(message, Notice):
                raise ChildLostError(Fault("crash", "the driver garbled our messages"))
            if self._journal and not health:
                self._journal.note(*message)
            if message.event != "kernel":
                self._attempt = message.name if message.event == "attempt" else ""
            launching = self._attempt and message.event == "kernel"
            timeout = min(self._timeout, ATTEMPT_SECONDS) if launching else self._timeout

    def _excuse(self, result: Result) -> Result:
        """A failure on a host in trouble says nothing about the driver."""
        fault, cause = result.fault, None
        if fault and fault.kind in ("crash", "error", "refused", "missing", "host"):
            # A full disk can break a compiler, and PoCL compiles as it lists and launches.
            building = fault.code is None and fault.kind != "missing" and not self._hung
            is_pocl = families.name_of(self._driver.library) == "pocl"
            cause = trouble.cause_of_crash(self._environment, disk=building or is_pocl)
            if is_pocl and not (cause or self._hung):
                cause = pocl.damage(self._environment)
        elif (fault and not faults.is_transient(fault)) or result.build_failed:
            cause = trouble.shortage(self._environment)
        if not cause:
            return result
        fault = fault or Fault("host", "a build failed")
        return Result(fault=fault._replace(kind="host", reason=f"{fault.reason}; {cause}"))

    def release(self) -> None:
        """End the child. The next request starts another."""
        if self._child:
            self._lingers |= not self._child.close()
        self._child, self._ready = None, False


def _during(title: str, result: Result) -> Result:
    if not result.fault or result.fault.kind in ("wrong", "missing"):
        return result
    reason = f"while {title}: {result.fault.reason}"
    return result._replace(fault=result.fault._replace(reason=reason))
