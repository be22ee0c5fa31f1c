"""Whether a profile shows a healthy machine."""

from collections.abc import Iterator, Mapping, Sequence

from clinfo_plus.profile import cards, query
from clinfo_plus.profile.model import Entry, Survey
from clinfo_plus.service.plan import is_incomplete

INSTALL = (
    "Install the OpenCL driver for your GPU (nvidia-opencl-icd, mesa-opencl-icd or "
    "intel-opencl-icd), or pocl-opencl-icd to use the CPU"
)
_IF_BARRED = ". `clinfo-plus probe --force` tries it again; a slow one may need a longer timeout."


def driver_problems(survey: Survey) -> Iterator[str]:
    for driver in survey.drivers:
        if driver.status == "failed":
            # A reason without a path is about the registration, and is a whole sentence.
            yield f"{driver.library} failed {driver.reason}" if driver.path else str(driver.reason)
    if not survey.drivers:
        yield f"no OpenCL driver is installed. {INSTALL}."
    elif not survey.devices:
        yield f"no driver offers a device. {INSTALL}; `clinfo-plus doctor` says more."


def device_problems(devices: Sequence[Entry]) -> Iterator[str]:
    for entry in devices:
        if entry.status in ("invalid", "unusable"):
            barred = entry.status == "unusable" and entry.probe.barred
            yield f"{entry.id} is {entry.status}: {entry.reason}{_IF_BARRED if barred else ''}"
        for key, why in entry.probe.rejected_overrides.items():
            yield f"the override of {key} for {entry.id} is not published: {why}"


def shortfalls(survey: Survey, expect: Mapping[str, int]) -> Iterator[str]:
    for selector, wanted in expect.items():
        matches = cards.cards(query.matching(survey.devices, selector))
        valid = sum(any(entry.status == "valid" for entry in card) for card in matches)
        if valid < wanted:
            yield f"{valid} of the {wanted} expected {selector!r} devices are valid"


def problems(survey: Survey, expect: Mapping[str, int]) -> list[str]:
    """All that is wrong, gravest first."""
    found = [
        *device_problems(survey.devices),
        *shortfalls(survey, expect),
        *driver_problems(survey),
    ]
    if found or any(entry.status == "valid" for entry in survey.devices):
        return found
    return ["every device is skipped"]


def unfinished(survey: Survey, depth: str) -> Iterator[str]:
    """What the next probe of that depth would try again."""
    yield from (f"{d.library} failed {d.reason}" for d in survey.drivers if d.retry)
    for entry in survey.devices:
        if entry.probe.retry:
            yield f"{entry.id} failed {entry.probe.retry}"
        if entry.probe.redo and is_incomplete(entry, depth):
            yield f"{entry.id} was busy while it was timed"


def census(devices: Sequence[Entry]) -> str:
    valid = sum(entry.status == "valid" for entry in devices)
    return f"{valid} of {len(devices)} device{'' if len(devices) == 1 else 's'} valid"
