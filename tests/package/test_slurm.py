"""Debian's Slurm, set up with the lines that the manual gives."""

import re
import shutil

from tests.package.test_life import CONFIG, INSTALL, ON_ONE_SYSTEM, await_devices, retire
from tests.support.fixtures import compiled
from tests.support.machine import wait_until
from tests.support.runtimes import ROOT

pytestmark = ON_ONE_SYSTEM
CLUSTER = """
ClusterName=test
SlurmctldHost={host}(127.0.0.1)
SlurmUser=slurm
StateSaveLocation=/var/lib/slurm/slurmctld
SlurmdSpoolDir=/var/lib/slurm/slurmd
SlurmctldPidFile=/run/slurmctld.pid
SlurmdPidFile=/run/slurmd.pid
ProctrackType=proctrack/linuxproc
NodeName={host} NodeAddr=127.0.0.1 CPUs=1
PartitionName=all Nodes=ALL Default=YES
"""
PACKAGES = "pocl-opencl-icd slurmd slurmctld iproute2"
LAYER = """
environment:
  OPENCL_LAYERS: /srv/liblayer.so
  TEST_LAYER_RULES: /srv/rules
  TEST_LAYER_LOG: /dev/null
"""


def test_slurm_drains_a_node_whose_device_fails(system):
    [lines] = re.findall(
        r"# slurm.conf\n(.*?)```", (ROOT / "docs/health.md").read_text(), re.DOTALL
    )
    shutil.copy(compiled("layer.c", "layer"), system.root / "srv")
    (rules := system.root / "srv/rules").touch()
    with system.booted():
        system.run(f"apt-get -qq update; {INSTALL} /srv/*.deb {PACKAGES}")
    (system.root / CONFIG[1:]).write_text(LAYER)
    (system.root / "var/lib/clinfo-plus/profile.yaml").unlink(missing_ok=True)
    (system.root / "etc/hostname").write_text("node\n")
    settings = system.root / "etc/slurm/slurm.conf"
    settings.write_text(CLUSTER.format(host="node") + lines)

    def node():
        return system.run("sinfo --noheader --format '%T %E'", expect=None)

    with system.booted("--private-network"):
        await_devices(system, "pocl-cpu")
        # Slurm resolves no address on a host that has only 127.0.0.1.
        system.run("ip address add 127.0.0.2/8 dev lo; systemctl restart slurmctld slurmd")
        wait_until(lambda: node().startswith("idle"))
        system.run("systemctl restart slurmd")
        wait_until(lambda: "state: ok" in system.read("/var/lib/clinfo-plus/profile.yaml"))
        assert node().startswith("idle")

        rules.write_text("corrupt 1 1")
        # Slurm also runs its health check when slurmd starts, which saves waiting for the interval.
        system.run("systemctl restart slurmd")
        wait_until(lambda: node().startswith("drained"))
        assert "clinfo-plus: FAILED: pocl-cpu is wrong" in node()
        system.run("clinfo-plus status", expect=1)
        retire(system)
