"""Whether a check finds as many cards as the configuration expects."""

from collections.abc import Sequence

from clinfo_plus.children import presence
from clinfo_plus.children.access import Access
from clinfo_plus.health import view
from clinfo_plus.health.report import Standing
from clinfo_plus.host.watcher import Watcher
from clinfo_plus.inventory import enumeration
from clinfo_plus.inventory.selectors import shortfalls
from clinfo_plus.profile import records
from clinfo_plus.profile.model import Entry, Survey


def judge(
    survey: Survey, devices: Sequence[Standing], access: Access, watcher: Watcher
) -> tuple[list[str], list[Entry]]:
    """What is missed, and the devices which the drivers have and the profile still lacks."""
    checked = {device.entry.id: device for device in devices}
    expect = access.config.expect

    def counts(entry: Entry) -> bool:
        if entry.id in checked:
            return _counts(checked[entry.id])
        return not access.is_skipped(entry) and (entry in unknown or bool(entry.probe.retry))

    unknown: list[Entry] = []
    if not any(shortfalls(survey, expect, counts)):
        return [], []
    if not any(shortfalls(survey, expect, lambda entry: True)):
        return [*shortfalls(survey, expect, counts)], []
    # The last probe may have come before a driver was ready.
    ids = {entry.id for entry in survey.devices}
    listed = enumeration.afresh(access.outside_the_job(), survey, watcher).devices
    unknown = [entry for entry in listed if entry.id not in ids]
    missed = [*shortfalls(survey._replace(devices=(*survey.devices, *unknown)), expect, counts)]
    started = any(e.type != "cpu" for e in listed) or not presence.has_just_booted(access.config)
    return missed if started else [], unknown


def _counts(device: Standing) -> bool:
    """What kept a card from being tested is not held against it, unless the probe failed too."""
    if device.failing:
        return device.state == "slow"
    entry = view.as_probed(device.entry)
    failure = records.first_failure(entry)
    undecided = entry.probe.absent or (failure and failure.outcome == "postponed")
    works = device.state in ("ok", "busy") or device.verdict.cause == "late"
    return works or entry.status != "unusable" or bool(undecided)
