"""A machine of one's own: a home, a vendors directory, a configuration and a profile."""

import contextlib
import json
import os
import subprocess
import sys
import time
from pathlib import Path

import yaml

from tests.support import runtimes
from tests.support.fixtures import Layer

# Compiled kernels are shared between tests, since building them is most of a probe's time.
CACHES = runtimes.ROOT / ".runtimes/cache"
IDLE = str(Path(__file__).with_name("idle"))
WITHOUT_GPUS = """
import sys
from clinfo_plus.cli.main import main
from clinfo_plus.host import hardware
hardware.accelerators = hardware.nodes = dict
sys.exit(main())
"""


class ProfileFile:
    """The profile at `path`, as another program reads it."""

    @property
    def profile(self):
        return yaml.load(self.path.read_bytes(), yaml.CSafeLoader)

    @property
    def devices(self):
        return self.profile["devices"]

    def edit(self, changes, id=None):
        """Change values in the file, as a person might."""
        profile = self.profile
        device = next(device for device in profile["devices"] if id in (None, device["id"]))
        for key, new in changes.items():
            topic, _, name = key.rpartition(".")
            value(device, topic)[name] = new
        self.path.write_text(yaml.dump(profile, Dumper=yaml.CSafeDumper))


class Machine(ProfileFile):
    # The tests hold every profile to the JSON Schema through this; see conftest.py.
    after_probe = staticmethod(lambda profile: None)

    def __init__(self, directory, *drivers):
        self.directory = Path(directory)
        self.vendors = self.directory / "vendors"
        self.vendors.mkdir(parents=True)
        self.path = self.directory / "state/profile.yaml"
        self.config = self.directory / "config.yaml"
        self.config.touch()
        self.command = [sys.executable, "-m", "clinfo_plus"]
        self.environment = {
            "PATH": "/usr/bin:/bin",
            "LANG": "C.UTF-8",
            "OPENBLAS_NUM_THREADS": "1",
            "HOME": str(self.directory),
            "PYTHONPATH": f"{runtimes.ROOT}:{os.environ.get('PYTHONPATH', '')}".rstrip(":"),
            "XDG_CACHE_HOME": str(CACHES),
            "OCL_ICD_VENDORS": str(self.vendors),
            "CLINFO_PLUS_PROFILE": str(self.path),
            "CLINFO_PLUS_CONFIG": str(self.config),
            "TEST_MACHINE": str(self.directory),
        }
        CACHES.mkdir(parents=True, exist_ok=True)
        for runtime in drivers:
            self.install(runtime)

    def install(self, runtime):
        self.register(runtime.name, runtime.library)
        self.environment.update(runtime.environment)

    def register(self, name, library):
        (self.vendors / f"{name}.icd").write_text(f"{library}\n")

    def use_real_drivers(self):
        """See what the caller sees, as on a GPU's host."""
        del self.environment["OCL_ICD_VENDORS"]
        self.environment = {**os.environ, **self.environment}
        return self

    def seem_idle(self, idle=True):
        """Whether to hide the other tests' work, which would make every timed value null."""
        folders = [each for each in self.environment["PYTHONPATH"].split(":") if each != IDLE]
        self.environment["PYTHONPATH"] = ":".join(folders + [IDLE] * idle)
        return self

    def doctor(self, *arguments, expect):
        """What it says where the host has no GPU of its own to complain about."""
        usual, self.command = self.command, [sys.executable, "-c", WITHOUT_GPUS]
        try:
            return self.run("doctor", *arguments, expect=expect).stdout
        finally:
            self.command = usual

    def empty_caches(self):
        fresh = self.directory / f"cache-{time.monotonic_ns()}"
        fresh.mkdir()
        self.environment.update(XDG_CACHE_HOME=str(fresh), CUDA_CACHE_PATH=str(fresh))

    def layer(self, *rules):
        layer = Layer(self.directory).follow(*rules)
        self.environment.update(layer.environment)
        return layer

    def start(self, *arguments, **options):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        return subprocess.Popen(
            [*self.command, *map(str, arguments)],
            **{"env": self.environment, "cwd": self.directory, **pipes, **options},
        )

    def run(self, *arguments, expect=0, **options):
        with self.start(*arguments, **options) as process:
            try:
                out, err = process.communicate(timeout=900)
            finally:
                process.kill()
        assert "Traceback" not in err, err
        if "probe" in arguments and process.returncode in (0, 1):
            self.after_probe(self.profile)
        assert expect in (None, process.returncode), f"exit {process.returncode}\n{out}{err}"
        return subprocess.CompletedProcess(arguments, process.returncode, out, err)

    def probe(self, *arguments, expect=0):
        """Probe quickly, and give the first device."""
        self.run("probe", "--quick", *arguments, expect=expect)
        return self.devices[0]

    def again(self, *names, expect=0):
        """Run just these probes again, and give the first device."""
        return self.probe("--force", *(f"--only={name}" for name in names), expect=expect)

    def selftest(self, *arguments, expect=0, of=None):
        """The first device's checks, by name. To save time, `of` names the features to test."""
        if of is not None:
            profile, of = self.profile, {*of, "simd", "local_memory", "launch", "fp64"}
            for device in profile["devices"]:
                others = {key for key in device["evidence"] if key.partition(".")[0] not in of}
                for key in others:
                    del device["evidence"][key]
                    device.pop(key.partition(".")[0], None)
            (part := self.directory / "part.json").write_text(json.dumps(profile))
            arguments += "--profile", part
        report = json.loads(self.run("selftest", "--json", *arguments, expect=expect).stdout)
        return {check["name"]: check for check in report["devices"][0]["checks"]}

    def device(self, id):
        return next(device for device in self.devices if device["id"] == id)

    def processes(self):
        """The ids of all live processes that this machine's commands started."""
        mark, found = f"TEST_MACHINE={self.directory}\0".encode(), []
        for process in Path("/proc").glob("[0-9]*"):
            with contextlib.suppress(OSError):
                found += [int(process.name)] if mark in (process / "environ").read_bytes() else []
        return found


def value(device, key):
    for name in key.split("."):
        device = device[name]
    return device


def values(device, keys):
    return {key: value(device, key) for key in keys}


def wait_until(condition, seconds=120):
    start = time.monotonic()
    while not (result := condition()):
        waited = time.monotonic() - start
        assert waited < seconds, "it did not happen in time"
        # Asking takes time from the processes that we wait for.
        time.sleep(min(0.02 + waited / 20, 0.5))
    return result
