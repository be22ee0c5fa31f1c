"""Many machines, made from one recorded profile."""

from clinfo_plus.profile.catalog import VALUES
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


def node(random, gpus=8, recorded=Store(DATA / "profile-1.yaml").read()):  # noqa: B008
    """A machine whose timings are off by up to 3%, as sound ones are."""
    gpu = recorded.devices[1]
    devices = [
        scaled(gpu, lambda _: random.uniform(0.97, 1.03))._replace(
            id=f"gpu-{n}", position=n, pci_address=f"0000:{n + 1:02}:00.0"
        )
        for n in range(gpus)
    ]
    return recorded._replace(
        devices=tuple(devices), default_device="gpu-0", probed_at=str(random.random())
    )


def without_a_gpu(survey):
    return survey._replace(devices=survey.devices[:-1])


def with_another_driver(survey):
    return survey._replace(devices=tuple(e._replace(driver_version="550") for e in survey.devices))


def with_a_slow_card(survey):
    slow = scaled(survey.devices[3], lambda key: 0.7 if key == "memory.copy_gbps" else 1)
    return survey._replace(devices=(*survey.devices[:3], slow, *survey.devices[4:]))


FAULTS = without_a_gpu, with_another_driver, with_a_slow_card
