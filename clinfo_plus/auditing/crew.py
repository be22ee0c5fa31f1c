"""The children that audit one device. Compiling is the cost, so there is one for each core."""

import collections
import contextlib
import os
import secrets
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

from clinfo_plus.auditing import jobs
from clinfo_plus.auditing.jobs import AbandonedError, Job, Outcome
from clinfo_plus.children import parallel
from clinfo_plus.children.access import Access
from clinfo_plus.children.supervisor import Answer
from clinfo_plus.health import memory
from clinfo_plus.host import trouble
from clinfo_plus.host.watcher import Watcher
from clinfo_plus.profile.model import WENT_DOWN, Driver, Entry
from clinfo_plus.profile.protocol import Request
from clinfo_plus.profile.records import USE_FORCE

Item = TypeVar("Item")

MOST_MEMBERS = 16
MEMBER_BYTES = 1 << 30  # for a compiler on the host, and again for a context on the card
# No one test takes nearly so long, nor so many times as long as the simplest. With less patience,
# a hang may only be a slow build.
HANG_SECONDS, HANG_FACTOR = 30, 20
_OWN_STEP = "preparing an audit"
_SIMPLEST = Job("memory", keys=["vector_copy int"])


class Member(Watcher):
    """One child at a time. It passes on what it hears to whichever watcher its thread has."""

    def __init__(self, access: Access, entry: Entry, driver: Driver, watcher: Watcher) -> None:
        self.watcher, self.device = watcher, access.device(entry, self, driver)
        self.slow = self.patient = self._used = False
        self.free_bytes = 0
        limit = entry.finding("launch.max_group_size")
        # It has a reason if larger groups failed. Otherwise the driver's own limit is to be tested.
        self._largest = limit.value if limit.reason or limit.source == "override" else None

    def note(self, text: str) -> None:
        self.watcher.note(text)

    def detail(self, text: str) -> None:
        self.watcher.detail(text)

    def pulse(self) -> None:
        self.watcher.pulse()

    def release(self) -> None:
        self.device.release()
        self._used = False

    def _ask(self, title: str, step: str, **settings: Any) -> Answer:
        request = Request("audit", title, self.device.entry, {"step": step, **settings})
        return self.device.ask(request, title)

    def inquire(self, step: str, **settings: Any) -> Any:
        """For a step that runs no test."""
        if _OWN_STEP in self.device.bars.steps:
            raise AbandonedError(f"{WENT_DOWN} during its last audit. {USE_FORCE}")
        result = self._ask(_OWN_STEP, step, **settings).result
        if result.fault:
            raise AbandonedError(result.fault.reason)
        return result.samples

    def attempt(self, job: Job, *, anew: bool = False) -> Outcome:
        if job.title in self.device.bars.steps:
            return Outcome("skipped", f"{WENT_DOWN} while it ran. {USE_FORCE}")
        if anew:
            self.release()
        outcome = self._run(job, job.title)
        return (
            outcome
            if self.patient or outcome.kind != "hung"
            else outcome._replace(kind="postponed")
        )

    def _run(self, job: Job, title: str) -> Outcome:
        group = min(filter(None, (job.largest_group, self._largest)), default=None)
        setup = {"options": job.options, "largest_group": group}
        setup |= {"free_bytes": self.free_bytes, "slow": self.slow}
        work = {"area": job.area, "name": job.name, "keys": job.keys, "rounds": job.rounds}
        answer = self._ask(title, "run", **work, setup=setup)
        fresh, self._used = not self._used, not answer.result.fault
        return jobs.outcome_of(answer, title)._replace(fresh=fresh)

    def trouble(self) -> str | None:
        """A device that fails the simplest kernel would fail any test. No cache has this one."""
        outcome = self._run(_SIMPLEST._replace(options=f"-DNEW_{secrets.token_hex(8)}"), _OWN_STEP)
        return None if outcome.kind == "passed" else outcome.reason or "its result is wrong"

    def require_working(self) -> None:
        if flaw := self.trouble():
            raise AbandonedError(f"even a plain copy cannot be tested now: {flaw}")


class Crew:
    def __init__(self, access: Access, entry: Entry, driver: Driver, watcher: Watcher) -> None:
        access = access.under(access.environment, min(access.timeout, HANG_SECONDS))
        # Making a member for a forced probe would drop the bars again, which has been done.
        access.force = False
        self._entry, self._watcher, self._timeout = entry, watcher, access.timeout
        self.first = Member(access, entry, driver, watcher)
        readings = self.first.device.sensors.read()
        most = [MOST_MEMBERS, len(os.sched_getaffinity(0)), trouble.spare_memory() // MEMBER_BYTES]
        if not memory.is_the_hosts(entry, readings):
            most.append(memory.goal(entry, readings).wanted // MEMBER_BYTES)
        # There a crash or a hang stays within its process.
        self.is_contained = entry.type == "cpu" and bool(entry.reported.get("unified_memory"))
        size = 1 if readings.compute_mode == "exclusive" else min(most)
        self.members = [
            self.first,
            *(Member(access, entry, driver, watcher) for _ in range(size - 1)),
        ]
        self._lock, self._done, self.total = threading.Lock(), 0, 1

    def __enter__(self) -> "Crew":
        return self

    def __exit__(self, *_: object) -> None:
        with contextlib.ExitStack() as stack:
            for member in self.members:
                stack.push(member.device)

    def begin(self, *, slow: bool) -> None:
        """The first member has the device open."""
        for member in self.members:
            member.slow = slow
        start = time.monotonic()
        self.first.require_working()
        needed = max(HANG_SECONDS, HANG_FACTOR * (time.monotonic() - start))
        for member in self.members:
            member.patient = self._timeout >= needed

    def announce(self, job: Job) -> None:
        with self._lock:
            self._watcher.step(self._entry.id, job.title, min(self._done / self.total, 1))
            self._done += 1

    def side_by_side(
        self, items: Sequence[Item], work: Callable[[Member, Item], bool]
    ) -> list[Item]:
        """A member for whom `work` gives False takes no more. Gives the items that none took."""
        waiting = collections.deque(items)

        def serve(member: Member, watcher: Watcher) -> None:
            member.watcher = watcher
            try:
                for item in _drained(waiting):
                    if not work(member, item):
                        break
            except BaseException:
                waiting.clear()
                raise
            finally:
                member.watcher = self._watcher

        parallel.each(self.members[: len(items)], serve, self._watcher)
        return [*waiting]

    def alone(self) -> Member:
        """One member, with the device and its free memory to itself."""
        parallel.each(self.members[1:], lambda member, _: member.release(), self._watcher)
        readings = self.first.device.sensors.read()
        free = memory.goal(self._entry, readings).wanted
        is_known = readings.free_bytes is not None or memory.is_the_hosts(self._entry, readings)
        self.first.free_bytes = free if is_known else free // 2
        return self.first


def _drained(waiting: collections.deque[Item]) -> Iterator[Item]:
    with contextlib.suppress(IndexError):
        while True:
            yield waiting.popleft()
