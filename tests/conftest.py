import shutil

import pytest

from tests.support import runtimes
from tests.support.machine import Machine, wait_until
from tests.support.schema import SCHEMA, validate_all_under

Machine.after_probe = SCHEMA.validate


@pytest.fixture
def machine(tmp_path):
    """One with no driver yet. Whatever a test does, no process may be left."""
    made = Machine(tmp_path / "machine")
    yield made
    wait_until(lambda: not made.processes(), 10)
    validate_all_under(made.directory)


@pytest.fixture
def pocl(machine):
    machine.install(runtimes.POCL)
    return machine


@pytest.fixture(scope="session")
def quick_profiles(tmp_path_factory):
    """Each runtime is probed once; a test gets the machine back as that probe left it."""
    made = {}

    def probed(runtime):
        if runtime.name not in made:
            machine = Machine(tmp_path_factory.mktemp(runtime.name), runtime)
            machine.probe()
            shutil.copytree(machine.path.parent, machine.directory / "pristine")
            made[runtime.name] = machine
        machine = made[runtime.name]
        shutil.rmtree(machine.path.parent)
        shutil.copytree(machine.directory / "pristine", machine.path.parent)
        machine.config.write_text("")
        return machine

    return probed


@pytest.fixture(params=runtimes.ALL, ids=lambda runtime: runtime.name)
def runtime(request):
    return request.param
