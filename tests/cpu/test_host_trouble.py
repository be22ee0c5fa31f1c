"""Real limits, signals and rivals. None of them is the driver's fault."""

import os
import resource
import signal
import sys
import tempfile
import time

import pytest

from tests.support import runtimes
from tests.support.fixtures import rewrite
from tests.support.machine import Machine, wait_until


@pytest.mark.parametrize(
    ("limit", "size", "words"),
    [
        (resource.RLIMIT_AS, 400000 << 10, "ulimit -v 400000"),
        (resource.RLIMIT_FSIZE, 1 << 20, "no room"),
    ],
    ids=["little memory", "a full cache"],
)
def test_a_good_entry_outlasts_a_limit(probed_pocl, limit, size, words):
    pocl, good = probed_pocl, probed_pocl.devices
    pocl.empty_caches()
    # The limit on a file's size stands for a full disk, on which PoCL's builds fail.
    pocl.layer(rewrite("uint spin(", "#error No space left on device\nuint spin("))
    for _ in range(2):
        limited = {"preexec_fn": lambda: resource.setrlimit(limit, (size, size))}
        said = pocl.run("probe", "--quick", "--force", expect=1, **limited).stderr
        assert words in said
        assert "Install" not in said
        assert pocl.devices == good
    pocl.layer()
    assert [pocl.probe()] == good
    assert pocl.again("first_kernel")["status"] == "valid"


def test_too_little_memory_to_read_the_profile_gives_a_clear_error(probed_pocl):
    good = probed_pocl.devices
    limited = {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_AS, (150 << 20,) * 2)}
    with probed_pocl.start("probe", "--force", "--quick", **limited) as probe:
        said = probe.communicate()[1]
    assert (probe.returncode > 0, "ulimit -v" in said, "Traceback" in said) == (True, True, False)
    assert probed_pocl.devices == good


def test_a_probe_that_is_suspended_for_longer_than_the_timeout_carries_on(probed_pocl):
    probed_pocl.config.write_text("timeout: 5")
    layer = probed_pocl.layer()
    with probed_pocl.start("probe", "--force", "--only", "group_limit") as probe:
        wait_until(lambda: "scan" in layer.kernels)
        for number in (signal.SIGSTOP, signal.SIGCONT):
            for process in probed_pocl.processes():
                os.kill(process, number)
            time.sleep(5.5 if number == signal.SIGSTOP else 0)
        assert (probe.communicate()[1], probe.returncode) == ("", 0)


def test_too_few_processes_give_a_clear_error():
    with tempfile.TemporaryDirectory() as directory:
        machine = Machine(directory, runtimes.POCL)
        os.chmod(directory, 0o777)
        # Root has no such limit, so it plays another account that may read everything.
        caps = ["--inh-caps=+dac_override", "--ambient-caps=+dac_override"]
        other = ["setpriv", "--reuid=54321", *caps] if os.geteuid() == 0 else []
        for most in (1, 3):
            machine.command = [
                *other,
                "prlimit",
                f"--nproc={most}",
                sys.executable,
                "-m",
                "clinfo_plus",
            ]
            with machine.start("probe") as probe:
                said = probe.communicate()[1]
            assert (probe.returncode, "Traceback" in said, "Install" in said) == (1, False, False)
            assert "start" in said


def test_a_missing_compiler_file_is_tried_again_and_verbose_shows_where(pocl):
    layer = pocl.layer(rewrite("uint spin(", '#include "absent.h"\nuint spin('))
    assert "The next probe tries again" in pocl.run("probe", expect=1).stderr
    with pocl.start("probe", "--verbose") as probe:
        assert "| Traceback" in probe.communicate()[1]
    layer.follow()
    assert pocl.probe("--only", "first_kernel")["status"] == "valid"


@pytest.mark.parametrize(("number", "status"), [(signal.SIGINT, 130), (signal.SIGTERM, 143)])
def test_a_signal_stops_a_hung_probe_and_its_children(pocl, number, status):
    layer = pocl.layer("launch * hang")
    with pocl.start("probe", preexec_fn=lambda: signal.signal(number, signal.SIG_DFL)) as probe:
        wait_until(lambda: layer.kernels)
        probe.send_signal(number)
        assert probe.communicate(timeout=30) == ("", "")
    assert probe.returncode == status
    assert not list(pocl.path.with_suffix(".markers").iterdir())


def test_two_probes_at_once_do_the_work_once(pocl):
    pocl.config.write_text("skip: cpu")
    with pocl.start("probe") as one, pocl.start("probe") as other:
        said = one.communicate()[0] + other.communicate()[0]
    assert (one.returncode, other.returncode) == (0, 0)
    assert (said.count("Wrote"), said.count("Nothing has changed")) == (1, 1)
