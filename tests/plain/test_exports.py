"""Each export is read back by the program that it is for."""

import json
import os
import socket
import subprocess
import urllib.request

import pytest
import yaml

from clinfo_plus.formats import exports
from clinfo_plus.host import fingerprint, paths
from clinfo_plus.profile import layout
from clinfo_plus.profile.store import Store
from tests.support.machine import wait_until
from tests.support.names import AWKWARD
from tests.support.runtimes import ROOT

PROMETHEUS = ROOT / ".runtimes/prometheus/usr/bin"
NAMES = ["NVIDIA H200", AWKWARD, " leading", "trailing\\", "\\#", "\nfirst", "]==] ??/ @HOME@"]
KEYS = "NAME", "SIMD_GROUP_SIZE", "LAUNCH_PARTIAL", "LAUNCH_PARTIAL_OPTIONS", "MEMORY_CACHES_BYTES"


@pytest.fixture(params=NAMES, ids=range(len(NAMES)))
def name(request, edit_gpu):
    edit_gpu(lambda gpu: gpu.update(name=request.param))
    return request.param


@pytest.fixture
def read_back(cli, tmp_path):
    """Write an export to ./export, and give the output of a shell command that reads it."""

    def read(form, command, **files):
        exit_code, text, _ = cli("export", form)
        assert exit_code == 0
        for file, content in {"export": text, **files}.items():
            (tmp_path / file).write_bytes(content.encode())
        # As if left by an export of another device.
        environment = {**os.environ, "CLINFO_PLUS_LAUNCH_PARTIAL_OPTIONS": "left over"}
        said = subprocess.check_output(command, shell=True, cwd=tmp_path, env=environment)
        assert not (tmp_path / "pwned").exists()
        return said.decode().split("|")

    return read


@pytest.fixture
def cache_sizes(recorded):
    caches = yaml.safe_load(recorded.read_text())["devices"][1]["memory"]["caches"]
    return [str(cache["bytes"]) for cache in caches]


def test_sh(name, read_back, cache_sizes):
    words = "|".join(f"${{CLINFO_PLUS_{key}-unset}}" for key in KEYS)
    said = read_back("sh", f'. ./export; printf %s "{words}"')
    assert said == [name, "32", "false", "unset", " ".join(cache_sizes)]


def test_make(name, read_back, cache_sizes):
    words = "|".join(f"$(CLINFO_PLUS_{key})" for key in KEYS)
    said = read_back("make", "make -s", Makefile=f"include export\n$(info {words}|)\nall:;")
    assert said == [name, "32", "false", "", " ".join(cache_sizes), "\n"]


def test_cmake(name, read_back, cache_sizes):
    words = "|".join(f"${{CLINFO_PLUS_{key}}}" for key in KEYS)
    script = f'include(./export)\nfile(WRITE out "{words}")'
    said = read_back("cmake", "cmake -P script && cat out", script=script)
    assert said == [name, "32", "false", "", ";".join(cache_sizes)]


@pytest.mark.parametrize(
    ("form", "flags"), [("header", "-include ./export"), ("options", "$(cat export)")]
)
def test_gcc(name, read_back, cache_sizes, form, flags):
    program = """#include <stdio.h>
        #if defined(CLINFO_PLUS_LAUNCH_PARTIAL_OPTIONS) || !CLINFO_PLUS_FP64_EXTENSION_CL_KHR_FP64
        #error
        #endif
        char name[] = CLINFO_PLUS_NAME;
        int caches[] = {CLINFO_PLUS_MEMORY_CACHES_BYTES};
        int main(void) {
            printf("%s|%d|%d|", name, CLINFO_PLUS_SIMD_GROUP_SIZE, CLINFO_PLUS_LAUNCH_PARTIAL);
            printf("%d", caches[1]);
        }\n"""
    said = read_back(form, f"gcc -std=c99 -Wall -Werror {flags} -xc main && ./a.out", main=program)
    assert said == [name, "32", "0", cache_sizes[1]]


def test_yq_reads_the_json_and_the_profile_itself(name, read_back, recorded, adopt):
    query = """yq -j '.devices[1] | .name, "|", .simd.group_size, "|", .pci_address'"""
    store = Store(recorded)
    store.write(store.read(), {})
    for file in ("export", recorded):
        assert read_back("json", f"{query} {file}") == [name, "32", "0000:00:06.0"]


def test_promtool_finds_no_fault(name, read_back):
    assert read_back("prometheus", f"{PROMETHEUS}/promtool check metrics < export 2>&1") == [""]


def test_node_exporter_serves_the_values(edit_gpu, cli, tmp_path):
    edit_gpu(lambda gpu: gpu.update(name='a "b" \\ c\nd'))
    (tmp_path / "clinfo-plus.prom").write_text(cli("export", "prometheus").out)
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = "{}:{}".format(*free.getsockname())
    command = [PROMETHEUS / "prometheus-node-exporter", f"--web.listen-address={address}"]
    command += ["--collector.disable-defaults", "--collector.textfile"]
    command += [f"--collector.textfile.directory={tmp_path}"]

    def scrape():
        try:
            direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            return direct.open(f"http://{address}/metrics").read().decode()
        except OSError:
            return None

    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as exporter:
        try:
            served = wait_until(scrape)
        finally:
            exporter.kill()
    assert "node_textfile_scrape_error 0\n" in served
    assert 'clinfo_plus_simd_group_size{device="nvidia-h200"} 32\n' in served
    assert r'name="a \"b\" \\ c\nd"' in served


@pytest.mark.parametrize("form", ["sh", "make", "cmake", "header", "options"])
def test_builds_get_nothing_from_an_invalid_device(edit_gpu, cli, form):
    edit_gpu(lambda gpu: gpu.update(status="invalid"))
    assert cli("export", form)[:2] == (1, "")


def test_a_stale_profile_is_refused_except_to_a_monitor(cli, adopt):
    adopt(paths.SYSTEM_PROFILE, machine=fingerprint.machine([])._replace(host="another"))
    assert cli("export", "header")[:2] == cli("export", "json")[:2] == (4, "")
    exit_code, metrics, _ = cli("export", "prometheus")
    assert exit_code == 0
    assert "clinfo_plus_profile_stale 1\n" in metrics
    assert "simd" not in metrics


def test_kept_exports_follow_the_profile_and_never_replace_it(recorded, edit_gpu):
    store, header = Store(recorded), recorded.with_name("gpu.h")
    wanted = {"header": "gpu.h", "json": "facts.json"}
    assert list(exports.keep(wanted, store, store.read(), False)) == []
    assert "GROUP_SIZE 32" in header.read_text()

    edit_gpu(lambda gpu: gpu.update(status="invalid"))
    wanted |= {"sh": recorded.name, "prometheus": "no/x"}
    assert len(list(exports.keep(wanted, store, store.read(), False))) == 3
    assert not header.exists()
    facts = json.loads(recorded.with_name("facts.json").read_text())
    assert facts["devices"][1]["status"] == store.read().devices[1].status == "invalid"


@pytest.mark.parametrize("form", layout.EXPORT_FORMATS)
def test_a_kept_export_replaces_its_own_file_and_no_other(recorded, form):
    store, path = Store(recorded), recorded.with_name("export")
    for _ in range(2):
        assert list(exports.keep({form: "export"}, store, store.read(), False)) == []
    path.write_text("my notes")
    for stale in (False, True):
        [refusal] = exports.keep({form: "export"}, store, store.read(), stale)
        assert (path.read_text(), "would overwrite" in refusal) == ("my notes", True)
