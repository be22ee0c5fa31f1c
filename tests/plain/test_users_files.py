"""Links, modes, other machines' profiles and reports: nothing is lost or opened up."""

import json
import os
import resource
import stat
import subprocess
import sys

import pytest

from clinfo_plus.host import paths
from tests.support.runtimes import DATA, ROOT


@pytest.fixture
def strict_umask():
    previous = os.umask(0o077)
    yield
    os.umask(previous)


def modes(folder):
    return {stat.S_IMODE(path.stat().st_mode) for path in (folder, *folder.rglob("*"))}


@pytest.mark.parametrize("there", [True, False], ids=["to a profile", "to nothing yet"])
@pytest.mark.parametrize("named", [True, False], ids=["named", "the user's"])
def test_a_link_stays_and_its_file_is_written(user, tmp_path, there, named):
    target, link = tmp_path / "dotfiles/gpu.yaml", tmp_path / "link" if named else user.path
    options = ["--profile", link] if named else []
    if there:
        user.run("probe", "--quick", "--profile", target)
    link.parent.mkdir(parents=True, exist_ok=True)
    link.symlink_to(target)
    user.run("probe", *options)
    assert link.readlink() == target
    assert user.get("depth", *options) == user.get("depth", "--profile", target) == "full"
    assert target.with_suffix(".flat").exists()


def test_a_users_link_to_someone_elses_file_is_refused(user, tmp_path):
    (notes := tmp_path / "notes").write_text("mine")
    user.path.parent.mkdir(parents=True)
    user.path.symlink_to(notes)
    assert "is not a profile" in user.run("probe", expect=2).err
    assert (notes.read_text(), user.path.is_symlink()) == ("mine", True)


def test_a_companion_that_is_a_link_stays_one(host, tmp_path):
    host.probe("--quick")
    copy = host.path.with_suffix(".json")
    copy.symlink_to(copy.rename(tmp_path / "facts.json"))
    host.probe()
    assert copy.is_symlink() and json.loads((tmp_path / "facts.json").read_text()) == host.profile


def test_another_machines_profile_is_kept_and_named(host):
    theirs = (DATA / "release-1.1.0/profile.yaml").read_bytes()
    host.path.parent.mkdir()
    host.path.write_bytes(theirs)
    said = host.run("probe", "--quick").err
    [kept] = host.path.parent.glob("profile.yaml.*")
    assert (kept.read_bytes(), f"it is now {kept}" in said) == (theirs, True)
    assert host.run("probe").err == ""


def test_a_strict_umask_holds_for_all_but_the_systems_profile(user, strict_umask):
    for depth in (["--quick"], []):
        user.run("probe", *depth)
        user.as_admin("probe", *depth)
    assert modes(user.path.parents[2]) == {0o600, 0o700}
    folder = paths.SYSTEM_PROFILE.parent
    public = [folder, *(p for p in folder.rglob("*") if p.suffix not in (".lock", ".markers"))]
    assert {stat.S_IMODE(path.stat().st_mode) for path in public} == {0o644, 0o755}


def test_a_profile_that_was_made_private_stays_so_and_so_does_its_history(host):
    host.probe("--quick")
    host.path.chmod(0o600)
    host.probe()
    [earlier] = host.path.with_suffix(".history").iterdir()
    assert {stat.S_IMODE(path.stat().st_mode) for path in (host.path, earlier)} == {0o600}


@pytest.mark.parametrize("edited", [".json", ".yaml"])
def test_a_json_copy_that_differs_is_named_and_then_mended(probed, edited):
    path = probed.path.with_suffix(edited)
    path.write_text(path.read_text().replace("bank_bytes: 4", "bank_bytes: 8"))
    path.write_text(path.read_text().replace('"bank_bytes": 4', '"bank_bytes": 8'))
    for command in ("status", "doctor"):
        assert "profile.json differs from the profile" in probed.run(command, expect=1).out
    probed.probe()
    assert json.loads(probed.path.with_suffix(".json").read_text()) == probed.profile
    assert probed.run("status").out.startswith("OK")


def test_a_comment_in_the_profile_makes_no_difference_to_its_copy(probed):
    probed.path.write_text(probed.path.read_text() + "# Checked in May.\n")
    assert probed.run("status").out.startswith("OK")


@pytest.mark.parametrize(
    "content",
    ["skip: gpu\n", (DATA / "profile-1.yaml").read_text(), "<!doctype html><title>Home</title>"],
    ids=["a configuration", "a profile", "another page"],
)
def test_a_report_replaces_nothing_but_a_report(recorded, cli, tmp_path, content):
    (path := tmp_path / "other").write_text(content)
    exit_code, _, err = cli("report", "-o", path)
    assert (exit_code, "is not a report" in err, path.read_text()) == (2, True, content)


def test_a_report_is_no_drop_in_and_an_unknown_home_is_no_traceback(recorded, cli):
    (folder := paths.SYSTEM_CONFIG.parent / "conf.d").mkdir(parents=True, exist_ok=True)
    for path in (folder / "a.yaml", "~nobody-at-all/report.html"):
        assert cli("report", "-o", path).exit_code == 2
    assert list(folder.iterdir()) == []


def test_a_report_takes_no_name_that_is_ours(recorded, cli):
    paths.SYSTEM_CONFIG.parent.mkdir()
    for path in (recorded, recorded.with_suffix(".json"), paths.SYSTEM_CONFIG, "/no/such"):
        assert cli("report", "-o", path).exit_code == 2
    assert (cli("get", "id").exit_code, paths.SYSTEM_CONFIG.exists()) == (0, False)


def on_a_tiny_disk(*arguments, **options):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (600, 600))

    command = [sys.executable, "-B", "-m", "clinfo_plus", *arguments]
    return subprocess.run(command, cwd=ROOT, preexec_fn=limit, stderr=subprocess.PIPE, **options)


def test_a_full_disk_keeps_the_last_report_and_a_link_stays(recorded, cli, tmp_path):
    (link := tmp_path / "latest.html").symlink_to(page := tmp_path / "page.html")
    assert [cli("report", "-o", link).exit_code for _ in range(2)] == [0, 0]
    before = page.read_bytes()
    assert on_a_tiny_disk("report", "-o", link).returncode == 2
    assert (page.read_bytes(), [*tmp_path.glob(".*")], link.is_symlink()) == (
        before,
        [],
        True,
    )


@pytest.mark.parametrize("command", ["export json", "export options", "get reported.extensions"])
@pytest.mark.parametrize("unbuffered", ["1", ""])
def test_output_that_is_cut_short_exits_2(recorded, tmp_path, command, unbuffered):
    (path := tmp_path / "out").write_text("." * 590)
    with open(path, "a") as out:
        environment = {**os.environ, "PYTHONUNBUFFERED": unbuffered}
        ended = on_a_tiny_disk(*command.split(), stdout=out, env=environment)
    assert (ended.returncode, ended.stderr) == (2, b"clinfo-plus: output: File too large.\n")
