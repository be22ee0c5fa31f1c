"""The scheduler's job in which, or before which, this process runs."""

from collections.abc import Mapping

from clinfo_plus.host import families

_ID = "SLURM_JOB_ID"
_IDS = (_ID, "SLURM_STEP_ID", "PBS_JOBID", "LSB_JOBID", "JOB_ID", "FLUX_JOB_ID", "_CONDOR_SLOT")
# By family of drivers, the variables with which a scheduler can hide cards from its OpenCL.
_OBEYED = {
    **dict.fromkeys(("nvidia", "pocl"), ("CUDA_VISIBLE_DEVICES",)),
    "amd": ("ROCR_VISIBLE_DEVICES", "GPU_DEVICE_ORDINAL"),
    "neo": ("ZE_AFFINITY_MASK",),
}


def variables(environment: Mapping[str, str]) -> dict[str, str]:
    """Those that say which cards the job has. Outside a job there are none."""
    found = {name: environment[name] for name in (_ID, *families.HIDING) if name in environment}
    order = {name: value for name, value in environment.items() if name == "CUDA_DEVICE_ORDER"}
    return found and found | order


def narrows(job: Mapping[str, str], library: str) -> bool:
    """Whether that driver lists only the job's cards. Mesa's list them all."""
    # To ROCm, an empty one means all cards. To the others it means none, so nothing is lost.
    return any(job.get(name) for name in _OBEYED.get(families.name_of(library), ()))


def identity(environment: Mapping[str, str]) -> list[str]:
    """It differs between two jobs, or two steps of one, under any common scheduler."""
    return [environment.get(name, "") for name in _IDS]


def repaired(environment: Mapping[str, str]) -> dict[str, str]:
    """Slurm gives ROCm's two variables the same indexes, and ROCm applies one after the other."""
    given = environment.get("ROCR_VISIBLE_DEVICES", "")
    every = ",".join(str(index) for index, _ in enumerate(given.split(",")))
    doubled = given and given == environment.get("GPU_DEVICE_ORDINAL") != every
    return {"GPU_DEVICE_ORDINAL": every} if doubled else {}


def for_drivers(environment: Mapping[str, str], job: Mapping[str, str]) -> dict[str, str]:
    return {**environment, **job, **repaired(job)}
