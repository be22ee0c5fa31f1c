"""A bug report has no secret, and nothing that identifies the machine or its user."""

import errno
import json
import os
from pathlib import Path

import pytest

from clinfo_plus.profile.model import Check
from clinfo_plus.profile.protocol import Result
from tests.support.fake_child import gpu

UUID = "88671f0c-1a91-4d07-9e16-4b68343bd621"


@pytest.fixture
def report(host, tmp_path, monkeypatch):
    """All the text of one, about a GPU whose driver is in the home of a user called ingrid."""

    def write(library, names, **variables):
        home = tmp_path / "home dir/ingrid"
        home.mkdir(parents=True)
        (home / library).write_bytes("\0".join([*names, ""]).encode())
        for icd in host.drivers.vendors.iterdir():
            icd.write_text(f"{home / library}\n")
        host.drivers.devices[library] = [gpu()._replace(uuid=UUID)]
        for name, value in {"HOME": str(home), "USER": "ingrid", **variables}.items():
            monkeypatch.setenv(name, value)
        host.probe("--quick")
        flaw = f"{home}/.cache/k.cl:3: error on {os.uname().nodename}, in /srv/acme/x.h"
        flaw += " -I/acme at 9 GB/s"
        host.drivers.script["data"] = Result(checks=[Check("int scan", "failed", flaw)])
        host.run("check", expect=1)
        host.run("bug-report", "-o", folder := tmp_path / "report")
        data = json.loads((folder / "report.json").read_text())
        return data, json.dumps(data) + (folder / "README.txt").read_text()

    return write


@pytest.mark.parametrize(
    ("library", "read", "secrets"),
    [
        (
            "libigdrcl.so",
            {"NEOReadDebugKeys": "NEOReadDebugKeys", "IGC_ShaderDumpEnable": "ShaderDumpEnable"},
            ["NEO4J_PASSWORD", "NEO_API_KEY", "ZE_TOKEN"],
        ),
        ("libamdocl64.so", {"GPU_MAX_HEAP_SIZE": "GPU_MAX_HEAP_SIZE"}, ["GPU_CLOUD_API_KEY"]),
        ("libunheard-of.so", {}, ["NEO4J_PASSWORD", "LP_API_TOKEN", "HSA_SECRET"]),
    ],
)
def test_it_has_only_the_variables_that_the_driver_reads(report, library, read, secrets):
    variables = dict.fromkeys(read, "1") | dict.fromkeys(secrets, "hunter2")
    data, text = report(library, read.values(), **variables)
    assert data["variables"].keys() - {"LD_LIBRARY_PATH"} == read.keys()
    assert not [word for word in ("hunter2", *secrets) if word in text]


def test_it_has_no_home_name_or_uuid(report, tmp_path):
    paths = "/data/Project X/lib:/usr/lib/wsl:/opt/acme/lib:/opt/rocm-6.4/lib:/usr/ingrid"
    data, text = report(
        "libnvidia-opencl.so.1",
        [],
        LD_LIBRARY_PATH=paths,
        CUDA_MPS_X="1",
        NVIDIA_VISIBLE_DEVICES=f"GPU-{UUID}",
    )
    private = "ingrid", "home dir", "Project", "acme", UUID[:8], str(tmp_path), "uuid"
    assert [word for word in private if word in text] == []
    shown = "<hidden>:/usr/lib/wsl:<hidden>:/opt/rocm-6.4/lib:/usr/<hidden>"
    assert data["variables"]["LD_LIBRARY_PATH"] == shown
    assert data["driver"]["path"] == "<hidden>/libnvidia-opencl.so.1"
    assert data["failed_checks"] == [
        "int scan: <hidden>:3: error on <hidden>, in <hidden> -I<hidden> at 9 GB/s"
    ]
    assert "\n  python3 reproduce.py\n" in text


def test_a_full_disk_leaves_no_half_of_a_report(host, tmp_path, monkeypatch):
    def write_text(path, *arguments, real=Path.write_text, **options):
        if path.name == "README.txt":
            raise OSError(errno.ENOSPC, "No space left on device")
        return real(path, *arguments, **options)

    host.probe("--quick")
    with monkeypatch.context() as full:
        full.setattr(Path, "write_text", write_text)
        (folder := tmp_path / "report").mkdir()
        assert f"cannot write {folder}" in host.run("bug-report", "-o", folder, expect=2).err
    assert list(folder.iterdir()) == []
