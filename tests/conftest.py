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
    made = Machine(tmp_path / "machine").seem_idle()
    yield made
    wait_until(lambda: not made.processes(), 10)


@pytest.fixture
def pocl(machine):
    machine.install(runtimes.POCL)
    return machine


@pytest.fixture(scope="session")
def once(tmp_path_factory):
    """Gives a path that `make` has filled, in whichever of the tests' processes first needed it."""
    shared = tmp_path_factory.getbasetemp()
    shared = shared.parent if "PYTEST_XDIST_WORKER" in os.environ else shared

    def made(name, make):
        with open(shared / f"{name}.lock", "w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not (shared / name).exists():
                make(shared / name)
        return shared / name

    return made


@pytest.fixture(scope="session")
def give_quick_profile(once):
    """Gives a machine a runtime, the layer with no rules, and the profile of a quick probe.

    The result is the directory of the machine that ran that probe.
    """

    def give(machine, runtime):
        def probe(directory):
            first = Machine(directory, runtime).seem_idle()
            first.layer()
            first.probe()

        template = once(f"probed-{runtime.name}", probe)
        machine.install(runtime)
        machine.layer()
        shutil.rmtree(machine.path.parent, ignore_errors=True)
        shutil.copytree(template / "state", machine.path.parent)
        return template

    return give


@pytest.fixture
def quick_profiles(give_quick_profile, machine):
    def probed(runtime):
        give_quick_profile(machine, runtime)
        return machine

    return probed


@pytest.fixture
def probed_pocl(quick_profiles):
    return quick_profiles(runtimes.POCL)


@pytest.fixture(params=runtimes.ALL, ids=lambda runtime: runtime.name)
def runtime(request):
    return request.param
