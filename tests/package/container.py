"""A minimal Debian, booted with real systemd."""

import contextlib
import os
import shutil
import signal
import subprocess
from pathlib import Path

from tests.support.machine import wait_until
from tests.support.runtimes import ROOT

ENVIRONMENT = {"PATH": "/usr/sbin:/usr/bin:/sbin:/bin", "DEBIAN_FRONTEND": "noninteractive"}


def shell(script, *prefix, expect=0):
    result = subprocess.run(
        [*prefix, "sh", "-ec", script],
        env=ENVIRONMENT,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        check=False,
    )
    assert expect in (None, result.returncode), f"{script}\n{result.stdout[-4000:]}"
    return result.stdout


def base(suite):
    """A tarball of the system."""
    tarball = ROOT / f".runtimes/{suite}.tar.gz"
    assert tarball.exists(), f"{tarball.name} has not been made: run `make test-package`"
    return tarball


class Container:
    def __init__(self, suite, root):
        self.root = root
        root.mkdir()
        shell(f"tar -xf '{base(suite)}' -C '{root}'")
        shutil.copy("/etc/resolv.conf", root / "etc")

    @contextlib.contextmanager
    def booted(self, *more):
        options = "--boot --register=no --keep-unit --console=pipe --link-journal=no --quiet"
        options += " --timezone=off"
        with subprocess.Popen(
            ["systemd-nspawn", "-D", self.root, *options.split(), *more],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
        ) as nspawn:
            try:
                self._init = wait_until(lambda: _init_under(nspawn))
                wait_until(lambda: self.run("systemctl is-system-running", expect=None) in _UP)
                yield
            finally:
                nspawn.send_signal(signal.SIGTERM)

    def run(self, script, expect=0):
        return shell(script, "nsenter", "--all", "--target", self._init, expect=expect)

    def read(self, path):
        return (self.root / path.lstrip("/")).read_text()


_UP = ("running\n", "degraded\n")


def _init_under(nspawn):
    assert nspawn.poll() is None, "the container did not boot"
    for stat in Path("/proc").glob("[0-9]*/stat"):
        with contextlib.suppress(OSError):
            pid, name, _, parent = stat.read_text().split()[:4]
            if (name, parent) == ("(systemd)", str(nspawn.pid)):
                return pid
    return None


def require_root():
    assert os.geteuid() == 0, "containers need root: run `make test-package`"
