"""The kernel's links in the chain from a card to a program: its module, and its device nodes."""

import glob
import grp
import os
import re
import stat
from pathlib import Path

from clinfo_plus.diagnosis import gpus, software
from clinfo_plus.diagnosis.gpus import Gpu
from clinfo_plus.diagnosis.scene import Diagnosis, Scene, settings
from clinfo_plus.host import families, hardware

# By vendor, its usual module, and Debian's package for what that needs.
_MODULES = {
    gpus.NVIDIA: ("nvidia", "nvidia-driver"),
    gpus.AMD: ("amdgpu", "firmware-amd-graphics"),
    gpus.INTEL: ("i915", "firmware-misc-nonfree"),
}
_NOT_GIVEN = "nvidia?"  # in place of a node whose number cannot be seen


def module(gpu: Gpu, scene: Scene) -> Diagnosis | None:
    if gpu.is_given_away:
        return Diagnosis(f"{gpu.title} is kept for a virtual machine by {gpu.module}.", "", False)
    nvidias = gpu.vendor == gpus.NVIDIA and software.library("nvidia", scene.environment)
    if gpu.module == "nouveau" and nvidias:
        return Diagnosis(
            f"{gpu.title} is run by nouveau, but NVIDIA's driver needs its own kernel module.",
            "Run: echo blacklist nouveau | sudo tee /etc/modprobe.d/no-nouveau.conf\n"
            "Then run sudo update-initramfs -u, and reboot.",
        )
    if gpu.module == gpus.UNBOUND:
        cause, fix = _unbound(*_MODULES[gpu.vendor or 0], has_library=bool(nvidias))
        return Diagnosis(f"{gpu.title} has no kernel driver: {cause}.", fix)
    if gpu.module == "nvidia" and nvidias:
        running = hardware.read_line(f"{hardware.SYS}/module/nvidia/version")
        installed = os.path.realpath(nvidias.path or "").partition(".so.")[2]
        if "." in running and "." in installed and running != installed:
            return Diagnosis(
                f"{gpu.title} is run by version {running} of the nvidia module, but NVIDIA's "
                f"libraries are {installed}.",
                "Reboot, to load the new module. In a container, use the host's libraries.",
            )
    return None


def _unbound(name: str, package: str, *, has_library: bool) -> tuple[str, str]:
    log = f"To see why, run: sudo dmesg | grep -i {'NVRM' if name == 'nvidia' else name}"
    if name != "nvidia" and "nomodeset" in hardware.read_line(f"{hardware.PROC}/cmdline").split():
        return "the kernel was started with nomodeset", "Take that out of /etc/default/grub."
    if software.is_loaded(name):
        firmware = "" if name == "nvidia" else software.installing(package)
        return f"the {name} module is loaded, but did not take it", f"{log}\n{firmware}".strip()
    if software.has_module(name):
        return (
            f"the {name} module is installed, but not loaded",
            f"Run: sudo modprobe {name}\n"
            "If that fails, look for a blacklist in /etc/modprobe.d, and at Secure Boot.",
        )
    release = os.uname().release
    if name != "nvidia":
        return f"kernel {release} has no {name} module", "Boot a kernel that has it."
    if has_library or software.has_package(package):
        headers = software.installing(f"linux-headers-{release}")
        fix = f"{headers}\nRun: sudo dkms autoinstall".strip()
        return f"NVIDIA's driver is installed, but has no module for kernel {release}", fix
    fix = f"{software.installing(package, 'nvidia-opencl-icd')}\nThen reboot."
    return "NVIDIA's driver is not installed", fix


def nodes(gpu: Gpu, scene: Scene) -> Diagnosis | None:
    lacking = [path for path in _needed(gpu, scene) if not os.access(path, os.R_OK | os.W_OK)]
    if not lacking:
        return None
    offered = {entry.reported.get("vendor_id") for entry in scene.devices if entry.type != "cpu"}
    path, has_sibling = lacking[0], gpu.vendor in offered
    if (has_sibling and not _is_closed_by_mode(path)) or path.endswith(_NOT_GIVEN):
        names = [n for n in (*families.HIDING, "NVIDIA_VISIBLE_DEVICES") if n in scene.environment]
        which = f", which has {settings(names, scene.environment)}" if names else ""
        return Diagnosis(
            f"{gpu.title} is not given to this job or container{which}.", "", not has_sibling
        )
    if os.path.exists(path):
        return closed(path)
    fix = f"In a container, add: --device {path}"
    if gpu.module == "nvidia":
        name = os.path.basename(path).removeprefix("nvidia")
        options = {"-uvm": "-u -c 0", "ctl": "-c 255"}.get(name, f"-c {name}")
        fix = f"Run: nvidia-modprobe {options}\nIn a container, add: --gpus all"
    return Diagnosis(f"{gpu.title} needs the device node {path}, which is missing.", fix)


def _needed(gpu: Gpu, scene: Scene) -> list[str]:
    if gpu.module == "nvidia":
        return [f"{hardware.DEV}/{name}" for name in ("nvidiactl", *_nvidias(gpu), "nvidia-uvm")]
    own = glob.glob(f"{hardware.SYS}/bus/*/devices/{gpu.address}/drm/renderD*")
    names = [f"dri/{os.path.basename(path)}" for path in own]
    names += ["kfd"] * bool(gpu.module == "amdgpu" and scene.under("amd"))
    return [f"{hardware.DEV}/{name}" for name in names]


def _nvidias(gpu: Gpu) -> list[str]:
    """A container's /proc has only its own cards, so the others need a node that is not there."""
    known = Path(hardware.PROC, "driver/nvidia/gpus")
    try:
        text = (known / (gpu.address or "") / "information").read_text(errors="replace")
    except OSError:
        return [_NOT_GIVEN] if gpu.address and known.is_dir() else []
    return [f"nvidia{minor}" for minor in re.findall(r"Device Minor:\s*(\d+)", text)]


def _is_closed_by_mode(path: str) -> bool:
    """Otherwise it is a control group that keeps this process out."""
    if not os.path.exists(path):
        return False
    status, both = os.stat(path), stat.S_IROTH | stat.S_IWOTH
    member = status.st_gid in (os.getegid(), *os.getgroups())
    shift = 6 if status.st_uid == os.geteuid() else 3 if member else 0
    return status.st_mode >> shift & both != both


def closed(path: str) -> Diagnosis:
    number, problem = os.stat(path).st_gid, f"This account may not use {path}."
    if not _is_closed_by_mode(path):
        problem = f"This job or container may not use {path}."
        return Diagnosis(problem, "Ask the scheduler for a GPU, or give the container one.")
    if number == 0 or number in os.getgroups():
        return Diagnosis(problem, f"Run: sudo chgrp render {path} && sudo chmod g+rw {path}")
    group = next((g.gr_name for g in grp.getgrall() if g.gr_gid == number), None)
    if not group:
        return Diagnosis(problem, f"Start the container with: --group-add {number}")
    return Diagnosis(problem, f'Run: sudo adduser "$USER" {group}\nThen log in again.')
