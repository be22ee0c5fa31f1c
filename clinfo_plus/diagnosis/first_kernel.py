"""The last link in the chain: whether a device that is listed can run a kernel."""

import tempfile
from collections.abc import Iterator

from clinfo_plus.children import faults
from clinfo_plus.children.access import Access
from clinfo_plus.diagnosis.scene import Diagnosis, quoted
from clinfo_plus.host import families, fingerprint, pocl, trouble
from clinfo_plus.host.watcher import Watcher
from clinfo_plus.profile import records
from clinfo_plus.profile.model import Driver, Entry, Survey
from clinfo_plus.profile.protocol import Fault, Request

REPORT = "For the vendor, run: clinfo-plus bug-report"
_LOG = "Look for the cause in the kernel's log, and reboot."
_FIXES = {
    "busy": "To see who is using it, run: sudo fuser -v /dev/nvidia* /dev/dri/* /dev/kfd",
    "refused": f"Stop any program that is using it. If there is none, it has a fault. {_LOG}",
    "host": "That is the host's doing, and not the device's. Remove that cause.",
    "late": "Wait for the vendor's services to start. `systemctl --failed` shows any that did not.",
    "bug": "Please report that to us, with the output of: clinfo-plus doctor --verbose",
}


def diagnoses(
    entry: Entry, known: Entry | None, now: Survey, access: Access, watcher: Watcher
) -> Iterator[Diagnosis]:
    """`known` is its entry in the profile."""
    if entry.reported.get("compiler") is False:
        yield Diagnosis(f"{entry.id} has no compiler, so it cannot be probed.", "", serious=False)
        return
    driver = now.driver_of(entry) or Driver(entry.driver, "failed")
    # What the profile or a journal bars is barred under this fingerprint.
    state = known.probe if known and not known.probe.stale else entry.probe
    mark = state.fingerprint or fingerprint.device(entry, driver, now.machine)
    entry = entry._replace(probe=state._replace(fingerprint=mark, selection=entry.probe.selection))
    if not (fault := _fault(entry, access, watcher)):
        return
    if fault.kind == "barred":
        if not known or known.status == "valid":
            yield Diagnosis(f"{entry.id} was not opened: {fault.reason}.", "")
        return
    repeated = bool(known and records.first_failure(known))
    problem = f"{entry.id} cannot run a kernel{', as at the last probe' * repeated}: {fault.reason}"
    printed = fault.kind == "crash" and fault.detail not in problem
    yield Diagnosis(problem + quoted(fault.detail) * printed, _fix(entry, fault, access, watcher))


def _fault(entry: Entry, access: Access, watcher: Watcher) -> Fault | None:
    with access.device(entry, watcher) as device:
        request = Request("measure", "first_kernel", entry, avoid=device.to_avoid(entry))
        return device.ask(request, "running a first kernel").result.fault


def _fix(entry: Entry, fault: Fault, access: Access, watcher: Watcher) -> str:
    family, environment = families.name_of(entry.driver), access.environment
    if family == "pocl" and pocl.damage(environment):
        return pocl.clearing(environment)
    if faults.is_transient(fault):
        return _FIXES.get(fault.kind, _LOG)
    # A call that failed is safe to repeat. A crash or a hang may not be.
    if fault.kind == "error" and _works_with_new_caches(entry, access, watcher):
        return f"It works with an empty cache, so delete {_cache(family, access)}."
    leave = f"To leave it out, add {entry.id} to `skip` in the configuration."
    if family == "clover":
        return f"Clover needs a libclc file for this GPU. Without one, enable rusticl.\n{leave}"
    return f"Try another release of {entry.driver}. {REPORT} --device {entry.id}\n{leave}"


def _works_with_new_caches(entry: Entry, access: Access, watcher: Watcher) -> bool:
    with tempfile.TemporaryDirectory(prefix="clinfo-plus-") as empty:
        fresh = access.environment | dict.fromkeys(trouble.CACHE_VARIABLES, empty)
        return not _fault(entry, access.under(fresh), watcher)


def _cache(family: str, access: Access) -> str:
    if family == "nvidia":
        return access.environment.get("CUDA_CACHE_PATH") or "~/.nv/ComputeCache"
    usual, pocls = trouble.caches(access.environment)
    return pocls if family == "pocl" else f"the driver's folder in {usual}"
