"""clinfo-plus show"""

from argparse import Namespace

from clinfo_plus.cli import output
from clinfo_plus.formats import evidence
from clinfo_plus.host.locate import locate
from clinfo_plus.profile import document, query
from clinfo_plus.profile.catalog import VALUES
from clinfo_plus.profile.model import Entry
from clinfo_plus.service import problems


def run(options: Namespace) -> int:
    """A stale profile is still shown to people, with a warning and exit 4."""
    found = locate(options.profile)
    survey = found.survey
    chosen = query.matching(survey.devices, options.device) if options.device else survey.devices
    if options.json and (chosen or options.device is None):
        output.say_json(document.from_survey(survey._replace(devices=tuple(chosen))))
    elif not options.json:
        for entry in chosen:
            _show(entry, default=entry.id == survey.default_device)
        for problem in problems.of_drivers(survey):
            output.complain(problem)
        output.say(f"From {found.store.path}, written {survey.probed_at or 'at an unknown time'}.")
    query.select(found.current().devices, options.device)
    return 0


def _show(entry: Entry, *, default: bool) -> None:
    from clinfo_plus.cli import tables

    output.say(f"{entry.id}{' (the default)' if default else ''}: {entry.name}")
    facts = [entry.type, entry.platform, f"driver {entry.driver_version}", entry.pci_address]
    output.say(", ".join(filter(None, facts)))
    verdict = tables.state(entry) + (f": {entry.reason}" if entry.reason else "")
    if entry.selftest and entry.selftest.passed:
        verdict += f", after a {entry.depth or 'partial'} probe and {entry.selftest.checks} checks"
    output.say(verdict)
    output.say()
    rows = [
        (
            key,
            evidence.worded(key, finding),
            field.unit if entry.value(key) else "",
            evidence.in_brief(finding),
        )
        for key, field in VALUES.items()
        if (finding := entry.findings.get(key))
    ]
    if rows and entry.status == "valid":
        tables.draw(("Key", "Value", "Unit", "Evidence"), rows)
        output.say()
        if disputes := evidence.disputes(entry):
            output.say("Where the driver's claim differs from what was measured:")
            tables.draw(evidence.DISPUTE_HEADINGS, disputes)
            output.say()
