"""Unmodified programs under `run`, on real drivers and loaders."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from clinfo_plus.host import libraries
from tests.support import runtimes
from tests.support.fixtures import AS_GPU, NAME, answer, at_address, fake_driver
from tests.support.machine import Machine

SCRIPT = """
import numpy, pyopencl, pyopencl.array
queue = pyopencl.CommandQueue(pyopencl.create_some_context(interactive=False))
print(queue.device.platform.name, (pyopencl.array.to_device(queue, numpy.int32([20])) + 22).get())
"""
POCL_NAME = "Portable Computing Language"


def platforms(machine, *options):
    """By Debian's clinfo, with their numbers of devices."""
    said = machine.run("run", *options, "--", "clinfo", "-l").stdout
    return [
        (part.splitlines()[0].partition(": ")[2], part.count("Device #"))
        for part in said.split("Platform #")[1:]
    ]


@pytest.fixture
def unprivileged():
    """Every runtime, and drivers that crash and hang. Root becomes nobody for each command."""
    with tempfile.TemporaryDirectory() as directory:
        machine = Machine(Path(directory, "home"), *runtimes.ALL).seem_idle()
        for how in ("crash", "hang"):
            machine.register(how, fake_driver(how))
        machine.environment.update(XDG_CACHE_HOME=f"{directory}/cache", XDG_DATA_HOME=directory)
        machine.config.write_text("timeout: 20")
        if os.geteuid() == 0:
            # Mounted again, since the folders above it may be closed to others.
            closed = [p for p in runtimes.ROOT.parents if not p.stat().st_mode & 0o001][-1:]
            view = [word for p in closed for word in ("--tmpfs", str(p))]
            view += ["--perms", "0755", "--dir", str(runtimes.ROOT)]
            view += ["--bind", str(runtimes.ROOT), str(runtimes.ROOT)]
            account = ["setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups"]
            sandbox = ["bwrap", "--dev-bind", "/", "/", *view, "--cap-add", "ALL"] * bool(closed)
            machine.command[:0] = [*sandbox, *account]
            subprocess.run(["chown", "-R", "nobody", directory], check=True)
        yield machine


def test_debians_programs_work_beside_bad_drivers_before_and_after_a_probe(unprivileged):
    machine = unprivileged
    (machine.vendors / "hang.icd").rename(machine.vendors / "hang")
    plain = subprocess.run(["clinfo", "-l"], env=machine.environment, capture_output=True)
    assert plain.returncode == -signal.SIGSEGV
    (machine.vendors / "hang").rename(machine.vendors / "hang.icd")
    assert machine.run("run", "id", "-u").stdout != "0\n"

    for probed in (False, True):
        if probed:
            machine.probe("--only", "first_kernel", expect=1)
            shutil.rmtree(machine.directory / ".local/state")
        [(name, _)] = platforms(machine)
        assert name != "Oclgrind"
        every = platforms(machine, "--all")
        assert (len(every), every[0][0], every[-1][0]) == (5, name, "Oclgrind")
        assert platforms(machine, "--device", "pocl") == [(POCL_NAME, 1)]
        pocl = "run", "--device", "pocl", "--"
        assert machine.run(*pocl, sys.executable, "-c", SCRIPT).stdout == f"{POCL_NAME} [42]\n"
        assert "launch latency" in machine.run(*pocl, "clpeak", "--kernel-latency").stdout
        assert machine.run("run", "--all", "hashcat", "-I").stdout.count("Platform ID #") >= 4


def test_the_program_has_its_own_arguments_streams_signals_and_status(probed_pocl):
    machine = probed_pocl
    words = ["", "a b", "--device", "--", "$x", "\udcff"]
    script = 'printf "%s|" "$@" | od -An -c; cat; echo trouble >&2; echo $$; exit 42'
    with machine.start("run", "sh", "-c", script, "sh", *words, stdin=subprocess.PIPE) as process:
        out, err = process.communicate("typed\n")
    expected = subprocess.check_output(
        ["od", "-An", "-c"], input=os.fsencode("|".join(words) + "|")
    )
    assert (out, err) == (f"{expected.decode()}typed\n{process.pid}\n", "trouble\n")
    assert process.returncode == 42
    machine.run("run", "sh", "-c", "kill -TERM $$", expect=-signal.SIGTERM)

    del machine.environment["LANG"]
    for looking in (["grep", "^Sig[IB]", "/proc/self/status"], ["ls", "/proc/self/fd"]):
        assert machine.run("run", *looking).stdout == subprocess.check_output(looking, text=True)
    given = dict(line.split("=", 1) for line in machine.run("run", "env").stdout.splitlines())
    changed = {name for name, _ in given.items() ^ machine.environment.items()}
    assert changed == {"OCL_ICD_VENDORS", "OCL_ICD_PLATFORM_SORT"}

    (machine.directory / "script").write_text("echo no first line\n")
    (machine.directory / "script").chmod(0o755)
    assert machine.run("run", "./script").stdout == "no first line\n"


def test_it_asks_the_drivers_with_its_standard_streams_closed(pocl):
    command = ["sh", "-c", '"$@" <&- >&- 2>&-', "sh", *pocl.command, "run", "sh", "-c", "exit 7"]
    assert subprocess.run(command, env=pocl.environment).returncode == 7


def test_programs_that_start_together_all_get_their_device(pocl):
    ranks = [pocl.start("run", "clinfo", "-l") for _ in range(6)]
    assert [rank.communicate()[0].count("Device #") for rank in ranks] == [1] * 6
    ranks = [pocl.start("run", "--device", "gpu", "true") for _ in range(3)]
    assert [("can be used" in r.communicate()[1], r.returncode) for r in ranks] == [(True, 125)] * 3


def test_of_three_cards_the_program_sees_the_two_that_compute_right(machine):
    """PoCL under NVIDIA's name. The layer makes its devices GPUs, and corrupts the second."""
    library = machine.directory / "lib/arch/libnvidia-opencl.so.1"
    library.parent.mkdir(parents=True)
    library.symlink_to(libraries.resolve(runtimes.POCL.library))
    # It looks for its other files from where it was loaded.
    library.with_name("pocl").symlink_to(library.resolve().with_name("pocl"))
    (machine.directory / "share").symlink_to("/usr/share")
    machine.register("nvidia", library)
    machine.environment["POCL_DEVICES"] = "pthread pthread pthread"
    places = [rule for n in range(3) for rule in at_address(n + 1, f"device{n}")]
    places += [answer(f"device{n}", NAME, f"Card at 0{n + 1}") for n in range(3)]
    machine.layer(AS_GPU, *places, "obey CUDA_VISIBLE_DEVICES -", "only 1 -", "corrupt 0 1")
    machine.probe("--only", "self_test", expect=1)
    assert [device["status"] for device in machine.devices] == ["valid", "invalid", "valid"]

    def buses(*options):
        return re.findall(r"Card at (\d+)", machine.run("run", *options, "clinfo", "-l").stdout)

    assert buses() == ["01", "03"]
    assert buses("--device", "2", "--all") == ["03", "01"]
    machine.environment["CUDA_VISIBLE_DEVICES"] = "1,2"
    assert buses() == ["03"]
    machine.environment["CUDA_VISIBLE_DEVICES"] = "1"
    assert "is invalid" in machine.run("run", "true", expect=125).stderr


def test_pocl_is_narrowed_by_its_own_variable(pocl):
    pocl.environment["POCL_DEVICES"] = "pthread basic pthread"
    pocl.config.write_text("skip: 0")
    said = pocl.run("run", "clinfo", "-l")
    assert (said.stdout.count("Device #"), "basic" in said.stdout, said.stderr) == (2, False, "")
    assert platforms(pocl, "--device", "2") == [(POCL_NAME, 1)]


def test_a_configured_variable_reaches_the_program(machine):
    machine.register("rusticl", runtimes.RUSTICL.library)
    machine.config.write_text("environment: {RUSTICL_ENABLE: llvmpipe}")
    assert platforms(machine) == [("rusticl", 1)]
    assert "Run: export RUSTICL_ENABLE=llvmpipe" in machine.doctor(expect=1)


@pytest.mark.parametrize("loader", ["ocl-icd", "khronos"])
def test_each_loader_shows_the_drivers_in_our_order(machine, loader):
    for runtime in (runtimes.OCLGRIND, runtimes.POCL, runtimes.RUSTICL):
        machine.install(runtime)
    machine.environment.update(
        OCL_ICD_FILENAMES=runtimes.OCLGRIND.library, OCL_ICD_DEFAULT_PLATFORM="1"
    )
    if loader == "khronos":
        # Intel's runtime comes with it.
        assert runtimes.INTEL.source.with_name(libraries.LOADER).exists()
        machine.environment["LD_LIBRARY_PATH"] = str(runtimes.INTEL.source.parent)
    for selector, order in (("pocl", [POCL_NAME, "rusticl"]), ("rusticl", ["rusticl", POCL_NAME])):
        assert [*dict(platforms(machine, "--all", "--device", selector))] == [*order, "Oclgrind"]
        assert [*dict(platforms(machine, "--device", selector))] == order[:1]


def test_two_drivers_that_crash_only_together_are_named(probed_pocl):
    machine, rivals = probed_pocl, [fake_driver("rival1"), fake_driver("rival2")]
    for number, library in enumerate([*rivals, fake_driver("chatter")]):
        machine.register(f"more{number}", library)
    machine.probe(expect=1)
    assert sorted(machine.profile["together"]["conflict"]) == rivals
    for said in (
        *(machine.run(c, expect=1).stdout for c in ("status", "check")),
        machine.doctor(expect=1),
    ):
        assert all(part in said for part in (*rivals, "SIGSEGV", "clinfo-plus run"))
    machine.run("check", "--scheduler")
    assert platforms(machine, "--all") == [(POCL_NAME, 1)]


@pytest.mark.parametrize(
    "text", ["{}\n\n", "{}\nmore\n", "/usr/$LIB/{}\n", "/usr/${{LIB}}/{}", "\n{}\n", "{} \n"]
)
def test_discovery_agrees_with_the_systems_loader(machine, text):
    (machine.vendors / "pocl.icd").write_text(text.format(runtimes.POCL.library))
    theirs = subprocess.run(
        ["clinfo", "-l"], env=machine.environment, capture_output=True, text=True
    )
    ours = json.loads(machine.run("list", "--json", expect=None).stdout)["devices"]
    assert len(ours) == theirs.stdout.count("Device #") == (text[0] != "\n" and " " not in text)
