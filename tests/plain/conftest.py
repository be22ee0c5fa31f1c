import shutil
from typing import NamedTuple

import pytest
import yaml

from clinfo_plus.cli.main import main
from clinfo_plus.host import fingerprint, hardware, paths
from clinfo_plus.profile.store import Store
from tests.support.runtimes import DATA

RECORDED = DATA / "profile-1.yaml"


class Said(NamedTuple):
    exit_code: int
    out: str
    err: str


@pytest.fixture(autouse=True)
def private_machine(tmp_path, monkeypatch):
    """No test here sees the real configuration, profiles, drivers or GPUs."""
    for name in ("CLINFO_PLUS_PROFILE", "CLINFO_PLUS_CONFIG", "OCL_ICD_FILENAMES"):
        monkeypatch.delenv(name, raising=False)
    for name in ("XDG_CONFIG_HOME", "XDG_STATE_HOME", "OCL_ICD_VENDORS"):
        monkeypatch.setenv(name, str(tmp_path / name.lower()))
    monkeypatch.setattr(paths, "SYSTEM_CONFIG", tmp_path / "etc/config.yaml")
    monkeypatch.setattr(paths, "SYSTEM_PROFILE", tmp_path / "var/profile.yaml")
    monkeypatch.setattr(paths, "INHIBIT", tmp_path / "inhibit")
    monkeypatch.setattr(hardware, "SYS", str(tmp_path / "sys"))
    monkeypatch.setattr(hardware, "DEV", str(tmp_path / "dev"))


@pytest.fixture
def cli(capsys):
    def run(*arguments):
        try:
            exit_code = main([str(argument) for argument in arguments])
        except SystemExit as stop:
            exit_code = stop.code
        return Said(exit_code, *capsys.readouterr())

    return run


@pytest.fixture
def recorded(tmp_path, monkeypatch):
    """The named profile: a copy of a real one, of a CPU and an H200."""
    path = shutil.copy(RECORDED, tmp_path / "profile.yaml")
    monkeypatch.setenv("CLINFO_PLUS_PROFILE", str(path))
    return path


@pytest.fixture
def edit_gpu(recorded):
    def edit(change):
        profile = yaml.safe_load(recorded.read_text())
        change(profile["devices"][1])
        recorded.write_text(yaml.safe_dump(profile))

    return edit


@pytest.fixture
def adopt():
    """Write the recorded profile as if this machine had made it."""

    def write(path, **changes):
        survey = Store(RECORDED).read()
        drivers = tuple(driver._replace(files={}) for driver in survey.drivers)
        survey = survey._replace(machine=fingerprint.machine([]), drivers=drivers)
        path.parent.mkdir(parents=True, exist_ok=True)
        Store(path).write(survey._replace(**changes), {})
        return path

    return write
