"""Wrong values to put in a true profile."""

from tests.support.machine import value

BANKS, BANK_BYTES = "local_memory.banks", "local_memory.bank_bytes"


def forgeries(device):
    """The changes that make each fault which applies to `device`. The first key must be named."""
    width, banks = device["simd"]["group_size"], device["local_memory"]["banks"]
    found = {"twice the width": {"simd.group_size": 2 * width}}
    if width > 1:
        found["half the width"] = {"simd.group_size": width // 2}
        found["no lockstep"] = {"simd.group_size": 1}
    if banks:
        found["half the banks"] = {BANKS: banks // 2}
        found["twice the banks"] = {BANKS: banks * 2}
        found["wider banks"] = {BANK_BYTES: 2 * device["local_memory"]["bank_bytes"]}
        found["no banks"] = {BANKS: None, BANK_BYTES: None}
    else:
        found["invented banks"] = {BANKS: 32, BANK_BYTES: 4}
    if device["fp64"]["supported"]:
        found["doubles denied"] = {"fp64.supported": False, "fp64.extension": None}
    else:
        found["doubles claimed"] = {"fp64.supported": True, "fp64.extension": "cl_khr_fp64"}
    partial = device["launch"]["partial"]
    found[f"partial launch {'denied' if partial else 'claimed'}"] = {
        "launch.partial": not partial,
        "launch.partial_options": None,
    }
    for key in ("fp16.arithmetic", "atomics.int64", "sub_groups.supported", "svm.coarse"):
        found[f"the opposite of {key}"] = {key: not value(device, key)}
    found["a method for other hardware"] = {"primitives.dot4.method": "amdgcn"}
    found["too large a group"] = {"launch.max_group_size": 2 * device["launch"]["max_group_size"]}
    return found


def in_batches(faults):
    """The faults merged into as few profiles as will hold them, since each key is judged alone."""
    batches = []
    for changes in faults.values():
        topics = {key.partition(".")[0] for key in changes} - {"launch"}
        for batch in batches:
            if not topics & {key.partition(".")[0] for key in batch}:
                batch.update(changes)
                break
        else:
            batches.append(dict(changes))
    return batches
