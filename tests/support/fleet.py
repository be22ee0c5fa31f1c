"""Many machines, made from one recorded profile."""

from clinfo_plus.profile.catalog import VALUES
from clinfo_plus.profile.model import Health
from clinfo_plus.profile.store import Store
from tests.support.runtimes import DATA

TIMED = ("GB/s", "GFLOPS", "times", "microseconds", "nanoseconds")


def scaled(entry, factor_for):
    return entry.with_findings(
        {
            key: finding._replace(value=round(finding.value * factor_for(key), 2))
            for key, finding in entry.findings.items()
            if VALUES[key].unit in TIMED and finding.value
        }
    )


def node(random, gpus=8, noise=0.03, recorded=Store(DATA / "profile-1.yaml").read()):  # noqa: B008
    """A machine whose timings are a little off, as sound ones are."""
    gpu = recorded.devices[1]
    devices = [
        scaled(gpu, lambda _: random.uniform(1 - noise, 1 + noise))._replace(
            id=f"gpu-{n}", position=n, pci_address=f"0000:{n + 1:02}:00.0"
        )
        for n in range(gpus)
    ]
    date = f"2026-{random.randint(1, 12):02}-01T12:00:00Z"
    return recorded._replace(devices=tuple(devices), default_device="gpu-0", probed_at=date)


def without_a_gpu(survey):
    return survey._replace(devices=survey.devices[:-1])


def with_another_driver(survey):
    return survey._replace(devices=tuple(e._replace(driver_version="550") for e in survey.devices))


def one_card(change):
    return lambda survey: survey._replace(devices=(change(survey.devices[0]), *survey.devices[1:]))


def slower(slow_key, factor):
    return one_card(lambda gpu: scaled(gpu, lambda key: factor if key == slow_key else 1))


def _with_less_memory(gpu):
    less = gpu.reported["global_bytes"] - (8 << 30)
    return gpu._replace(reported={**gpu.reported, "global_bytes": less})


def _timed_while_busy(gpu):
    key = "memory.copy_gbps"
    return gpu.with_findings({key: gpu.finding(key)._replace(value=900.0, busy=True)})


# By the key under which `compare` should report each, among peers that agree within 1%.
FAULTS = {
    "count of NVIDIA H200 (NVIDIA CUDA)": without_a_gpu,
    "driver_version": with_another_driver,
    "memory.copy_gbps": slower("memory.copy_gbps", 0.7),
    "compute.fp32_gflops": slower("compute.fp32_gflops", 0.88),
    "reported.global_bytes": one_card(_with_less_memory),
    "probe.stale": one_card(lambda gpu: gpu.with_state(stale=True)),
    "probe.barred": one_card(lambda gpu: gpu.with_state(barred={"caches": "it hung"})),
    "probed_at": lambda survey: survey._replace(probed_at="2024-12-01T12:00:00Z"),
    "busy": one_card(_timed_while_busy),
    "health.state": one_card(lambda gpu: gpu._replace(health=Health("slow"))),
}
