"""The stages of one device's audit."""

from collections.abc import Mapping, Sequence

from clinfo_plus.auditing import describing
from clinfo_plus.auditing.crew import Crew, Member
from clinfo_plus.auditing.describing import Evidence
from clinfo_plus.auditing.jobs import LOSSES, Job, Outcome, Worklist, name_of
from clinfo_plus.auditing.narrowing import KNOWN, UNSTEADY, Ending, Narrowing
from clinfo_plus.errors import InputError, did_you_mean
from clinfo_plus.profile import audits, catalog
from clinfo_plus.profile.audits import Account

_ALONE = "indexing"  # the area whose tests need the memory and the time of the whole device


def audit(crew: Crew, areas: Sequence[str], names: Sequence[str]) -> dict[str, Account]:
    """By area, for those in which any test was asked for. With no `names`, all are."""
    return _Audit(crew, areas, names).run()


class _Audit:
    def __init__(self, crew: Crew, areas: Sequence[str], names: Sequence[str]) -> None:
        self._crew, self._areas, self._names = crew, areas, names
        self._endings: dict[tuple[str, str], Ending] = {}  # by area and key
        self._evidence: dict[tuple[str, str], Evidence] = {}  # by area and name
        self._excused: set[str] = set()  # tests that failed through a built-in's fault

    def run(self) -> dict[str, Account]:
        crew, plan = self._crew, self._plan(broken=[])
        known = [*catalog.AUDITED, *plan.names]
        for name in (name for name in self._names if name not in known):
            raise InputError(f"there is no test {name!r}. {did_you_mean(name, known)}")
        crew.begin(slow=plan.slow)
        tests = [Job(area, name) for area, name, _ in plan.tests]
        has_sweeps = plan.programs or plan.controls_wanted
        controls = [Job("memory", keys=plan.controls)] if has_sweeps else []
        crew.total = len(tests) + len(plan.programs) + len(controls)

        self._settle([*controls, *(test for test in tests if test.area != _ALONE)])
        copies = (each for each in self._endings.values() if each.key in plan.controls)
        if broken := [e.key for e in copies if e.outcome.failed or e.outcome.reason == KNOWN]:
            plan = self._plan(broken)
        for key in () if plan.controls_wanted else plan.controls:
            self._endings.pop(("memory", key), None)
        self._settle([Job(area, keys=keys) for area, keys in plan.programs])
        for area, key, reason in plan.skipped:
            self._skip(area, key, reason)

        self._describe_sweeps(plan)
        member = crew.alone()
        for job in (test for test in tests if test.area == _ALONE):
            crew.announce(job)
            self._narrow(member, job, member.attempt(job))
        self._describe_tests(member, plan)
        member.require_working()
        touched = {area for area, _ in self._endings}
        return {area: self._account(area) for area in self._areas if area in touched}

    def _plan(self, broken: Sequence[str]) -> Worklist:
        asked = {"areas": self._areas, "names": self._names, "broken": broken}
        return Worklist(**self._crew.first.inquire("plan", **asked))

    def _settle(self, jobs: Sequence[Job]) -> None:
        """What loses its child is looked into once the others have left the device."""
        lost: dict[int, Outcome] = {}

        def work(member: Member, index: int) -> bool:
            self._crew.announce(jobs[index])
            outcome = member.attempt(jobs[index])
            contained = self._crew.is_contained and outcome.failed
            if outcome.kind in LOSSES and not contained:
                lost[index] = outcome
                return not member.trouble()
            self._narrow(member, jobs[index], outcome)
            return True

        untaken = self._crew.side_by_side(range(len(jobs)), work)
        member = self._crew.alone() if lost or untaken else self._crew.first
        for index in sorted([*lost, *untaken]):
            self._crew.announce(jobs[index])
            self._narrow(member, jobs[index], lost.get(index) or member.attempt(jobs[index]))

    def _narrow(self, member: Member, job: Job, outcome: Outcome) -> None:
        endings = Narrowing(member).endings(job, outcome)
        self._endings.update({(job.area, each.key): each for each in endings})
        if job.name and outcome.kind == "wrong":
            # It may have written where it should not.
            member.release()

    def _describe_sweeps(self, plan: Worklist) -> None:
        keys = [*plan.controls, *(key for _, keys in plan.programs for key in keys)]
        order = {key: index for index, key in enumerate(keys)}
        failed: dict[tuple[str, str], list[Ending]] = {}
        for area, key in sorted(self._endings, key=lambda at: (order.get(at[1], len(order)), at)):
            if (ending := self._endings[area, key]).outcome.failed and not ending.job.name:
                failed.setdefault((area, name_of(key)), []).append(ending)
        passed = {key for (_, key), each in self._endings.items() if each.outcome.kind == "passed"}

        def work(member: Member, test: tuple[str, str]) -> bool:
            own = {key for key in passed if name_of(key) == test[1]}
            if evidence := describing.of_cases(member, failed[test], own):
                self._evidence[test] = evidence
            for each in () if evidence else failed[test]:
                self._skip(test[0], each.key, UNSTEADY)
            return True

        risky = [t for t in failed if any(each.outcome.kind in LOSSES for each in failed[t])]
        self._crew.side_by_side([test for test in failed if test not in risky], work)
        for test in risky:
            work(self._crew.alone(), test)

    def _describe_tests(self, member: Member, plan: Worklist) -> None:
        faulty = {name for _, name in self._evidence}
        for area, name, calls in plan.tests:
            if not (ending := self._endings[area, name]).outcome.failed:
                continue
            if used := sorted(faulty.intersection(calls)):
                self._excused.add(name)
                self._skip(area, name, f"it uses {used[0]}, which has a fault of its own")
            else:
                self._crew.announce(ending.job)
                self._evidence[area, name] = describing.of_test(member, ending)

    def _skip(self, area: str, key: str, reason: str) -> None:
        self._endings[area, key] = Ending(key, Outcome("skipped", reason), Job(area))

    def _account(self, area: str) -> Account:
        outcomes = {key: each.outcome for (at, key), each in self._endings.items() if at == area}
        ran = [key for key, each in outcomes.items() if each.failed or each.kind == "passed"]
        skipped: dict[str, dict[str, None]] = {}
        for key in sorted(outcomes.keys() - {*ran}):
            skipped.setdefault(outcomes[key].reason, {})[name_of(key)] = None
        postponed = {name_of(key): t.reason for key, t in outcomes.items() if t.kind == "postponed"}
        return Account(
            failed={n: _given(e) for (at, n), e in sorted(self._evidence.items()) if at == area},
            skipped={reason: [*names] for reason, names in skipped.items()},
            counts=audits.Counts(
                tests=len({*map(name_of, ran)}),
                pairs=sum(" " in key for key in ran),
                skipped_tests=len({*map(name_of, outcomes)} - {*map(name_of, ran)}),
                skipped_pairs=sum(" " in key for key in outcomes.keys() - {*ran}),
            ),
            ran=sorted({*map(name_of, ran), *self._excused} - postponed.keys()),
            setback=next(iter(postponed.values()), None),
        )


def _given(evidence: Mapping[str, object]) -> Evidence:
    return {name: value for name, value in evidence.items() if value}
