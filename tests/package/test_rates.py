"""An upgrade from release 1.1.0, and then a new driver, with no help from an admin."""

import shutil
import subprocess

from tests.package.test_life import (
    CONFIG,
    INSTALL,
    ON_ONE_SYSTEM,
    PROFILE,
    devices,
    journal,
    retire,
)
from tests.support import fixtures
from tests.support.machine import IDLE, wait_until
from tests.support.runtimes import DATA, ROOT

pytestmark = ON_ONE_SYSTEM
RELEASE = DATA / "release-1.1.0"
DROP_IN = "etc/systemd/system/clinfo-plusd.service.d"
# The daemon sees idle cores, and a device with so little memory that a full probe is soon over.
SERVICE = """[Service]
Environment=PYTHONPATH=/srv/idle OPENCL_LAYERS=/srv/liblayer.so
Environment=TEST_LAYER_RULES=/srv/small TEST_LAYER_LOG=/dev/null
"""
AS_USER = "setpriv --reuid=user --regid=user --clear-groups env HOME=/home/user"


def prepare(root):
    (root / DROP_IN).mkdir()
    (root / DROP_IN / "test.conf").write_text(SERVICE)
    shutil.copytree(IDLE, root / "srv/idle")
    shutil.copy(fixtures.compiled("layer.c", "layer"), root / "srv")
    (root / "srv/small").write_text(fixtures.answer("device", fixtures.GLOBAL_BYTES, 64 << 20, "Q"))
    shutil.copytree(RELEASE, root / "srv/released")
    build = ["cc", "-DRELEASED", "-DREAL_PATHS", "-I", RELEASE / "include"]
    source = ROOT / "tests/support/reader.c"
    subprocess.run([*build, source, "-lOpenCL", "-o", root / "srv/reader"], check=True)


def test_rates_come_back_and_an_override_reaches_a_user_with_a_profile(system):
    def completed(since):
        """The device, once it has had a full probe whose records are not those of `since`."""
        device = (devices(system) or {}).get("pocl-cpu", {})
        return device.get("depth") == "full" and device["probe"] != since and device

    def rates(since=None):
        try:
            device = wait_until(lambda: completed(since and since["probe"]), 400)
        finally:
            print(journal(system))
        assert min(device["memory"]["copy_gbps"], device["compute"]["fp32_gflops"]) > 0
        return device

    def configure(text):
        system.run(f"echo '{text}' > {CONFIG}; systemctl reload clinfo-plusd")

    def users(*keys):
        """What the command, Python and the released header give that user."""
        python = f"import clinfo_plus; print(*map(clinfo_plus.load().device().get, {keys}))"
        in_c = system.run(f"{AS_USER} /srv/reader {' '.join(keys)}").splitlines()[3:]
        said = [system.run(f"{AS_USER} clinfo-plus get {key}").strip() for key in keys]
        assert system.run(f'{AS_USER} python3 -c "{python}"').split() == said
        assert [line.split()[-1] for line in in_c] == said
        return said

    prepare(system.root)
    with system.booted():
        system.run(f"apt-get -qq update; {INSTALL} /srv/released/*.deb pocl-opencl-icd")
        configure("depth: full")
        before = rates()
        configure("")
        system.run("useradd --create-home user; cp -r /var/cache/clinfo-plus /home/user/.cache")
        system.run(f"chown -R user /home/user; {AS_USER} clinfo-plus probe --only first_kernel")

        system.run(f"{INSTALL} -o Dpkg::Options::=--force-confold /srv/*.deb")
        upgraded = rates(before)
        assert "generated_by: clinfo-plus 1.1.0" not in system.read(PROFILE)
        assert upgraded["probe"]["records"]["peak.float"]["version"] > 1

        system.run("touch /usr/lib/*/libpocl.so.2; systemctl reload clinfo-plusd")
        copy = str(rates(upgraded)["memory"]["copy_gbps"])
        system.run(f"{AS_USER} clinfo-plus probe --only first_kernel")
        assert users("launch.max_group_size", "memory.copy_gbps") == ["4096", copy]

        configure("{depth: quick, overrides: {cpu: {launch.max_group_size: 64}}}")
        wait_until(lambda: devices(system)["pocl-cpu"]["launch"]["max_group_size"] == 64)
        assert users("launch.max_group_size", "memory.copy_gbps") == ["64", copy]
        assert system.run(f"{AS_USER} clinfo-plus status").startswith("OK")
        retire(system)
    shutil.rmtree(system.root / DROP_IN)
