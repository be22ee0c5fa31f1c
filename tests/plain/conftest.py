import shutil
from pathlib import Path
from typing import NamedTuple

import pytest
import yaml

from clinfo_plus.cli.main import main
from clinfo_plus.host import fingerprint, hardware, paths
from clinfo_plus.host.families import HIDING
from clinfo_plus.profile.store import Store
from clinfo_plus.service import child
from tests.support import fake_child
from tests.support.machine import ProfileFile
from tests.support.runtimes import DATA

RECORDED = DATA / "profile-1.yaml"


class Said(NamedTuple):
    exit_code: int
    out: str
    err: str


@pytest.fixture(autouse=True)
def private_machine(tmp_path, monkeypatch):
    """No test here sees the real configuration, profiles, drivers, GPUs or machine id."""
    for name in ("CLINFO_PLUS_PROFILE", "CLINFO_PLUS_CONFIG", "OCL_ICD_FILENAMES", *HIDING):
        monkeypatch.delenv(name, raising=False)
    for name in ("XDG_CONFIG_HOME", "XDG_STATE_HOME", "OCL_ICD_VENDORS"):
        monkeypatch.setenv(name, str(tmp_path / name.lower()))
    monkeypatch.setattr(paths, "SYSTEM_CONFIG", tmp_path / "etc/config.yaml")
    monkeypatch.setattr(paths, "SYSTEM_PROFILE", tmp_path / "var/profile.yaml")
    monkeypatch.setattr(paths, "INHIBIT", tmp_path / "inhibit")
    monkeypatch.setattr(hardware, "SYS", str(tmp_path / "sys"))
    monkeypatch.setattr(hardware, "DEV", str(tmp_path / "dev"))
    monkeypatch.setattr(hardware, "MACHINE_ID", str(DATA / "machine-id"))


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


@pytest.fixture
def plug():
    """Put a device on the private PCI bus."""

    def add(address, vendor="0x10de", driver=None, version="1", kind="0x030200"):
        root = Path(hardware.SYS)
        device = root / "bus/pci/devices" / address
        device.mkdir(parents=True, exist_ok=True)
        for name, text in {"class": kind, "vendor": vendor, "device": "0x2335"}.items():
            (device / name).write_text(text + "\n")
        if driver:
            (device / "driver").unlink(missing_ok=True)
            (device / "driver").symlink_to(f"../../drivers/{driver}")
            (root / "module" / driver).mkdir(parents=True, exist_ok=True)
            (root / "module" / driver / "version").write_text(version)

    return add


@pytest.fixture
def unplug():
    return lambda address: shutil.rmtree(Path(hardware.SYS, "bus/pci/devices", address))


class Host(ProfileFile):
    """Commands run in this process, on drivers that are only imagined."""

    def __init__(self, path, cli, drivers):
        self.path, self.cli, self.drivers = path, cli, drivers

    def run(self, *arguments, expect=0):
        said = self.cli(*arguments)
        assert said.exit_code == expect, said
        return said

    def probe(self, *arguments, expect=0):
        self.run("probe", *arguments, expect=expect)
        return self.device

    def configure(self, text):
        paths.SYSTEM_CONFIG.parent.mkdir(exist_ok=True)
        paths.SYSTEM_CONFIG.write_text(text)

    @property
    def device(self):
        return self.devices[0]

    @property
    def ids(self):
        return [device["id"] for device in self.devices]


@pytest.fixture
def host(tmp_path, monkeypatch, cli):
    """A machine with one GPU."""
    drivers = fake_child.Drivers(tmp_path / "ocl_icd_vendors")
    drivers.install(fake_child.NVIDIA, fake_child.gpu())
    monkeypatch.setattr(child, "Child", drivers.child)
    monkeypatch.setenv("CLINFO_PLUS_PROFILE", str(tmp_path / "state/profile.yaml"))
    return Host(tmp_path / "state/profile.yaml", cli, drivers)


@pytest.fixture
def probed(host):
    """The same, after a full probe."""
    host.probe()
    host.drivers.asked.clear()
    return host
