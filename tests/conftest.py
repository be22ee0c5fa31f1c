import fcntl
import os
import shutil

import pytest

from tests.support import runtimes
from tests.support.machine import Machine, wait_until
from tests.support.schema import SCHEMA

Machine.after_probe = SCHEMA.validate


@pytest.fixture
def machine(tmp_path):
    """One with no driver yet. Whatever a test does, no process may be left."""
    made = Machine(tmp_path / "machine")
    yield made
    wait_until(lambda: not made.processes(), 10)


@pytest.fixture
def pocl(machine):
    machine.install(runtimes.POCL)
    return machine


@pytest.fixture
def quick_profiles(tmp_path_factory, machine):
    """Gives the machine a runtime, the layer with no rules, and the profile of a quick probe.

    Each runtime is probed once, by whichever of the tests' processes first needs it.
    """
    shared = tmp_path_factory.getbasetemp()
    shared = shared.parent if "PYTEST_XDIST_WORKER" in os.environ else shared

    def probed(runtime):
        template = shared / f"probed-{runtime.name}"
        with open(f"{template}.lock", "w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not template.exists():
                first = Machine(template, runtime)
                first.layer()
                first.probe()
        machine.install(runtime)
        machine.layer()
        shutil.rmtree(machine.path.parent, ignore_errors=True)
        shutil.copytree(template / "state", machine.path.parent)
        return machine

    return probed


@pytest.fixture
def probed_pocl(quick_profiles):
    return quick_profiles(runtimes.POCL)


@pytest.fixture(
    params=[
        pytest.param(each, marks=() if each == runtimes.POCL else pytest.mark.other_driver)
        for each in runtimes.ALL
    ],
    ids=lambda runtime: runtime.name,
)
def runtime(request):
    return request.param
