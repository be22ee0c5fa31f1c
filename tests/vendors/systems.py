"""The unpacked systems that hold AMD's and Intel's drivers, and how to run a program in one."""

import subprocess
import tempfile

from tests.support.runtimes import ROOT

LIBRARIES = "/usr/lib/x86_64-linux-gnu"


def inside(system, **variables):
    """The start of a command line. It sees that system's programs, and the checkout."""
    root = ROOT / ".runtimes/vendors" / system
    assert root.exists(), "the vendors' drivers are not unpacked: run `make test-vendors`"
    words = ["bwrap", "--die-with-parent", "--dev", "/dev", "--proc", "/proc"]
    for name in ("usr", "etc", "lib", "lib64", "bin"):
        words += ["--ro-bind", str((root / name).resolve()), f"/{name}"]
    words += ["--ro-bind", "/sys", "/sys"]
    for shared in (tempfile.gettempdir(), str(ROOT)):
        words += ["--bind", shared, shared]
    # Unpacking sets up no alternatives, through which numpy finds these.
    variables["LD_LIBRARY_PATH"] = f"{LIBRARIES}/blas:{LIBRARIES}/lapack"
    # Nor does it compile Python's modules, which takes most of a short run.
    variables["PYTHONPYCACHEPREFIX"] = str(root / "pycache")
    variables["PYTHONPATH"] = str(ROOT)
    for name, value in variables.items():
        words += ["--setenv", name, value]
    return words


def radeonsi(chip, **variables):
    """Mesa's driver, over a stand-in for the kernel's. Its kernels do nothing."""
    return inside(
        "mesa",
        LD_PRELOAD=f"{LIBRARIES}/libamdgpu_noop_drm_shim.so",
        AMDGPU_GPU_ID=chip,
        RUSTICL_ENABLE="radeonsi",
        RUSTICL_FEATURES="fp16,fp64",
        OCL_ICD_VENDORS="/etc/OpenCL/vendors/rusticl.icd",
        **variables,
    )


def output(*command, **options):
    """What a command printed. It runs where the drivers' own files do no harm."""
    with tempfile.TemporaryDirectory() as directory:
        options = {"cwd": directory, "capture_output": True, "text": True, **options}
        done = subprocess.run(command, check=False, **options)
    assert done.returncode == 0, done.stderr[-2000:]
    return done


def neo(chip):
    """Intel's driver, writing its commands to a file. Its kernels do nothing.

    Receiver 1 is the only safe one: the next opens a socket.
    """
    return inside(
        "bookworm",
        NEOReadDebugKeys="1",
        SetCommandStreamReceiver="1",
        ProductFamilyOverride=chip,
        OCL_ICD_VENDORS="/etc/OpenCL/vendors/intel.icd",
    )
