"""The package's whole life under systemd, with no help from an admin."""

import pytest
import yaml

from tests.support.machine import wait_until
from tests.support.schema import SCHEMA

PROFILE = "/var/lib/clinfo-plus/profile.yaml"
CONFIG = "/etc/clinfo-plus/config.yaml"
ON_ONE_SYSTEM = pytestmark = pytest.mark.xdist_group("bookworm")
INSTALL = "apt-get -qq install --no-install-recommends"
# So long that only a package's trigger can explain a prompt change.
SETTINGS = 'check_interval: 1h\nenvironment: {LP_CL: "1"}\n'
AS_NOBODY = "setpriv --reuid=nobody --regid=nogroup --clear-groups"


def devices(system):
    if not (system.root / PROFILE[1:]).exists():
        return None
    profile = yaml.safe_load(system.read(PROFILE))
    SCHEMA.validate(profile)
    return {device["id"]: device for device in profile["devices"]}


def await_devices(system, *ids):
    try:
        wait_until(lambda: (found := devices(system)) is not None and (*sorted(found),) == ids, 180)
    finally:
        print(journal(system))
    assert all(device["status"] == "valid" for device in devices(system).values())
    return devices(system)


def journal(system):
    return system.run("journalctl -b -u clinfo-plusd -o cat")


def retire(system):
    system.run("cp -aT /var/cache/clinfo-plus /srv/cache; apt-get -qq purge clinfo-plus")


def test_from_installation_to_purge(system):
    with system.booted():
        system.run(f"apt-get -qq update; {INSTALL} /srv/*.deb pocl-opencl-icd")
        first = await_devices(system, "pocl-cpu")
        assert system.run(f"{AS_NOBODY} clinfo-plus get simd.group_size") == "1\n"

        system.run(f"printf '{SETTINGS}' >> {CONFIG}; systemctl reload clinfo-plusd")
        system.run(f"{INSTALL} mesa-opencl-icd")
        assert await_devices(system, "clover-cpu", "pocl-cpu")["pocl-cpu"] == first["pocl-cpu"]

        # A service gets the configured variable, through `run` or through a file from `env`.
        start = "systemd-run --quiet --wait --pipe"
        names = "import pyopencl as cl; "
        names += "print([(p.name, len(p.get_devices())) for p in cl.get_platforms()])"
        system.run("clinfo-plus env --device clover > /srv/opencl.env")
        for unit in (
            "-p DynamicUser=yes clinfo-plus run --device clover --",
            "-p EnvironmentFile=/srv/opencl.env",
        ):
            assert system.run(f"{start} {unit} python3 -c '{names}'") == "[('Clover', 1)]\n"
        system.run("rm -r /root/.local/state/clinfo-plus")

        system.run("apt-get -qq remove mesa-opencl-icd")
        assert await_devices(system, "pocl-cpu") == first
        assert "mesa.icd" in system.run("ls /etc/OpenCL/vendors")
        system.run("apt-get -qq purge mesa-opencl-icd")
        wait_until(lambda: "mesa.icd" not in system.read(PROFILE))

        # Root's probe and the daemon agree, whatever root's own environment.
        narrowed = "OCL_ICD_VENDORS=/nowhere POCL_DEVICES=basic"
        assert "Nothing has changed" in system.run(f"{narrowed} clinfo-plus probe --quick")
        system.run(f"{narrowed} clinfo-plus probe --quick --force")
        assert system.run(f"stat -c '%U %a' {PROFILE}") == "_clinfo-plus 644\n"
        settled = system.read(PROFILE)

    with system.booted():
        wait_until(lambda: "keeping" in journal(system))
        system.run("systemctl reload clinfo-plusd")
        wait_until(lambda: "reloaded" in journal(system))

        system.run(
            "dpkg-deb -R /srv/*.deb /tmp/next;"
            "sed -i 's/^Version: .*/&.1/' /tmp/next/DEBIAN/control;"
            f"dpkg-deb -b /tmp/next /tmp/next.deb; {INSTALL} /tmp/next.deb"
        )
        wait_until(lambda: journal(system).count("keeping") == 2)
        assert system.read(CONFIG).endswith(SETTINGS)
        assert system.run("clinfo-plus status").startswith("OK")
        assert "probing" not in journal(system)
        assert system.read(PROFILE) == settled

        system.run("mv /etc/OpenCL/vendors/pocl.icd /srv; systemctl reload clinfo-plusd")
        await_devices(system)
        assert "pocl-opencl-icd" in system.run(f"{AS_NOBODY} clinfo-plus status", expect=1)
        system.run("systemctl is-active clinfo-plusd")

        system.run("mv /srv/pocl.icd /etc/OpenCL/vendors")
        retire(system)
        assert system.run("find /etc /run /usr /var -xdev -iname '*clinfo?plus*'") == ""
        assert system.run("find /proc -maxdepth 1 -user _clinfo-plus") == ""
