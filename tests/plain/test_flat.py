"""The flat companion: when it is written, and what damage to it does to the C reader."""

import os
import subprocess
from pathlib import Path

import pytest

import clinfo_plus
from clinfo_plus.host import fingerprint, paths
from clinfo_plus.profile.model import Driver, Survey
from clinfo_plus.profile.store import Store
from tests.plain.conftest import RECORDED
from tests.support.runtimes import ROOT

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "3000"))


def test_no_damage_upsets_the_c_reader(tmp_path, plug):
    plug("0000:19:00.0", driver="nvidia")
    (vendors := tmp_path / "vendors").mkdir()
    (vendors / "stub.icd").write_text("libstub.so\n")
    names = dict.fromkeys(("name", "platform", "driver", "driver_version"), "stub")
    gpu = Store(RECORDED).read().devices[1]._replace(**names, uuid=None, pci_address=None)
    survey = Survey(
        machine=fingerprint.machine([str(vendors)]),
        drivers=(Driver("stub", "ok", files={"libstub.so": "absent"}),),
        devices=tuple(gpu._replace(id=f"stub-{n}", position=n) for n in range(2)),
    )
    paths.SYSTEM_PROFILE.parent.mkdir()
    Store(paths.SYSTEM_PROFILE).write(survey, {})

    sanitizers = "-fsanitize=address,undefined", "-fno-sanitize-recover=all", "-g"
    source = ROOT / "tests/support/fuzz_reader.c"
    build = ["cc", *sanitizers, "-I", clinfo_plus.include_dir(), source, "-lOpenCL"]
    subprocess.run(build, cwd=tmp_path, check=True)
    command = ["./a.out", "var/profile.flat", os.environ.get("FUZZ_SEED", "1"), str(ROUNDS)]
    opened = int(subprocess.check_output(command, cwd=tmp_path))
    assert ROUNDS / 10 < opened < ROUNDS * 0.9


@pytest.mark.parametrize("damage", [Path.unlink, lambda path: os.truncate(path, 3000)])
def test_a_probe_restores_the_companion_without_a_launch(probed, damage):
    flat = probed.path.with_suffix(".flat")
    damage(flat)
    assert "Wrote" in probed.run("probe").out
    assert "\nsimd.group_size=32\n" in flat.read_text()
    assert not probed.drivers.asked
    assert "Nothing has changed" in probed.run("probe").out


def test_another_programs_flat_file_is_kept(host):
    host.path.parent.mkdir()
    (theirs := host.path.with_suffix(".flat")).write_text("rooms=3\n")
    assert "not ours" in host.run("probe").err
    assert theirs.read_text() == "rooms=3\n"
    assert "Nothing has changed" in host.run("probe").out
