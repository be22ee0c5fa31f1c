"""Kills, full disks and other people's files: a whole profile stays, and nothing else is harmed."""

import contextlib
import itertools
import json
import os
import random
import resource
import signal
import subprocess
import sys

import pytest

from clinfo_plus.profile.store import Store
from tests.support.runtimes import DATA, ROOT

COMPOSE = "services:\n  web: {image: nginx}\n"


def everything(directory):
    return {path: path.is_file() and path.read_bytes() for path in directory.rglob("*")}


def forked(action):
    """The exit status of a copy of this process that does `action`."""
    if (child := os.fork()) == 0:
        try:
            os._exit(action())
        finally:
            os._exit(99)
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])


@pytest.mark.filterwarnings("ignore:.*fork.*")
def test_a_kill_at_any_point_of_the_write_leaves_the_old_profile_or_the_new(probed):
    def killed_at(number):
        calls = itertools.count()

        def before(call):
            return lambda *words: (
                os.kill(os.getpid(), signal.SIGKILL) if next(calls) == number else call(*words)
            )

        # Each file is created, written, synced and renamed, and then its directory is synced.
        os.fchmod, os.fsync = before(os.fchmod), before(os.fsync)
        return probed.cli("probe").exit_code

    seen = set()
    for number in itertools.count():
        probed.configure("")
        probed.probe()
        assert json.loads(probed.path.with_suffix(".json").read_text()) == probed.profile
        probed.configure("overrides: {gpu: {memory.copy_gbps: 1}}")
        if forked(lambda number=number: killed_at(number)) == 0:
            break
        rate = Store(probed.path).read().devices[0].value("memory.copy_gbps")
        seen.add((rate == 1, any(probed.path.parent.glob(".profile.yaml.new"))))
    # Before the write, in the middle of it, and after it.
    assert seen == {(False, False), (False, True), (True, False)}


@pytest.mark.filterwarnings("ignore:.*fork.*")
def test_a_full_disk_keeps_the_old_profile(probed):
    def on_a_tiny_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))
        said = probed.cli("probe")
        return said.exit_code if "Make room" in said.err else 98

    before = probed.path.read_bytes()
    probed.configure("skip: gpu")
    assert forked(on_a_tiny_disk) == 2
    assert probed.path.read_bytes() == before
    assert not list(probed.path.parent.rglob("*.new"))


def test_an_unwritable_place_is_refused_before_any_work(host):
    assert "/proc/version" in host.run("probe", "--profile", "/proc/version/p.yaml", expect=2).err
    assert host.drivers.asked == []


def test_a_probe_that_cannot_get_the_lock_exits_6(host):
    host.configure("timeout: 0.2")
    with Store(host.path).locked(1, print):
        assert "another probe" in host.run("probe", expect=6).err


@pytest.mark.parametrize("damage", ["devices: [", ""])
def test_a_damaged_profile_is_set_aside(probed, damage):
    probed.path.write_text(damage)
    probed.run("show", expect=2)
    assert "damaged" in probed.run("probe", "--quick").err
    assert probed.path.with_name("profile.yaml.damaged-1").read_text() == damage
    assert probed.devices


def test_a_profile_from_a_newer_release_is_never_overwritten(probed):
    probed.path.write_text("schema: 2\ndevices: {}\n")
    for command in (["probe", "--force"], ["show"]):
        assert "newer release" in probed.run(*command, expect=2).err
    assert probed.path.read_text() == "schema: 2\ndevices: {}\n"


@pytest.mark.parametrize("length", [0, 20, 500])
def test_a_damaged_json_copy_is_written_again(probed, length):
    copy = probed.path.with_suffix(".json")
    copy.write_text(copy.read_text()[:length])
    probed.probe()
    assert json.loads(copy.read_text()) == probed.profile


@pytest.mark.parametrize("name", ["data.json", "data.samples.json"])
@pytest.mark.parametrize("content", ['{"schema": "ours", "rows": [1]}', '{"run": {}}', "{}"])
def test_someone_elses_file_under_a_companions_name_stays(host, tmp_path, name, content):
    theirs, profile = tmp_path / name, tmp_path / "data.yaml"
    theirs.write_text(content)
    assert f"{theirs} is not ours" in host.run("probe", "--quick", "--profile", profile).err
    assert "Nothing has changed" in host.run("probe", "--quick", "--profile", profile).out
    host.run("probe", "--profile", profile)
    assert theirs.read_text() == content
    assert host.run("get", "simd.group_size", "--profile", profile).out == "32\n"


@pytest.mark.parametrize(
    "name",
    [
        "compose.yaml",
        "state/profile.json",
        "state/profile.samples.json",
        "state",
        "pipe",
        "/dev/stdout",
    ],
)
def test_a_name_that_is_not_a_profiles_is_refused_and_nothing_is_touched(probed, tmp_path, name):
    (tmp_path / "compose.yaml").write_text(COMPOSE)
    os.mkfifo(tmp_path / "pipe")
    before = everything(tmp_path)
    assert "Name another file" in probed.run("probe", "--profile", tmp_path / name, expect=2).err
    assert everything(tmp_path) == before


def test_stdout_is_refused_even_when_it_leads_to_a_file(tmp_path):
    with open(tmp_path / "out", "w") as out:
        command = [sys.executable, "-m", "clinfo_plus", "probe", "--profile", "/dev/stdout"]
        assert subprocess.run(command, stdout=out, cwd=ROOT).returncode == 2
    assert os.listdir(tmp_path) == ["out"]


@pytest.mark.parametrize("release", ["this", "1.0.2"])
def test_a_profile_that_is_cut_off_gives_no_answer(probed, tmp_path, release):
    whole = probed.path if release == "this" else DATA / "release-1.0.2/profile.yaml"
    content, part = whole.read_bytes(), tmp_path / "part.yaml"
    width = content.index(b"    group_size: ") + len("    group_size: 3")
    ends = [*random.Random(1).sample(range(len(content) - 2), 30), width, len(content) - 3]
    for end in [*ends, content.index(b"drivers:"), content.index(b"  registries:")]:
        part.write_bytes(content[:end])
        assert probed.cli("get", "simd.group_size", "--profile", part)[:2] == (2, ""), end
    assert "cut off" in probed.run("compare", whole, part, expect=2).err


@contextlib.contextmanager
def piped(path):
    with subprocess.Popen(["cat", path], stdout=subprocess.PIPE) as cat:
        yield f"/dev/fd/{cat.stdout.fileno()}"


def test_a_profile_can_come_through_a_pipe(probed):
    for command in (["get", "simd.group_size", "--profile"], ["compare"], ["report", "--profile"]):
        with piped(probed.path) as pipe:
            assert probed.run(*command, pipe).out
    with piped(probed.path) as pipe:
        assert probed.run("compare", probed.path, "--profile", pipe).out.startswith(
            "No difference.\n"
        )


def program(*arguments, **options):
    command = [sys.executable, "-m", "clinfo_plus", *arguments]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
    return subprocess.run(command, cwd=ROOT, text=True, **pipes)


def test_closed_streams_give_no_traceback_and_no_message_on_stdout(recorded):
    assert program("export", "json", preexec_fn=lambda: os.close(1)).stderr == ""
    ended = program("get", "id", "--device", "9", preexec_fn=lambda: os.close(2))
    assert (ended.returncode, ended.stdout) == (5, "")


def test_a_full_log_changes_no_exit_code(recorded):
    with open("/dev/full", "w") as full:
        assert program("no-such-command", stderr=full).returncode == 2
        assert program("get", "id", "--profile", "absent.yaml", stderr=full).returncode == 3
        recorded.write_text("")
        assert program("probe", stderr=full).returncode == 1
    assert Store(recorded).read().devices == ()


@pytest.mark.parametrize("command", ["export json", "status", "show --device gpu", "--help"])
def test_results_that_cannot_be_written_exit_2(recorded, command):
    with open("/dev/full", "w") as full:
        ended = program(*command.split(), stdout=full)
    assert (ended.returncode, ended.stderr) == (
        2,
        "clinfo-plus: output: No space left on device.\n",
    )
