"""Each export is read back by the program that it is for."""

import contextlib
import os
import socket
import subprocess
import urllib.request

import jinja2.nativetypes
import pytest
import yaml

from clinfo_plus.host import fingerprint, paths
from clinfo_plus.host.paths import SYSTEM_PROFILE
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


def example(page, start):
    """The lines of the manual's example that begins so."""
    text = (ROOT / page).read_text()
    return start + text.partition(f"\n{start}")[2].partition("```")[0]


@pytest.mark.parametrize(
    ("change", "width"),
    [({}, "32"), ({"status": "invalid"}, None), ({"probe": {"stale": True}}, None)],
    ids=["valid", "invalid", "stale"],
)
def test_the_manuals_examples_take_the_default_device_if_it_is_valid(
    recorded, edit_gpu, change, width
):
    edit_gpu(lambda gpu: gpu.update(change))
    command = example("docs/reading.md", "yq -e").replace(str(SYSTEM_PROFILE), str(recorded))
    ended = subprocess.run(command, shell=True, capture_output=True, text=True)
    assert (ended.returncode == 0, ended.stdout.strip()) == (bool(width), width or "")

    [task] = yaml.safe_load(example("docs/service.md", "- ansible.builtin.set_fact"))
    known = {"ansible_local": {"clinfo_plus": yaml.safe_load(recorded.read_text())}}
    jinja = jinja2.nativetypes.NativeEnvironment(undefined=jinja2.StrictUndefined)
    known |= {name: jinja.from_string(text).render(known) for name, text in task["vars"].items()}
    [fact] = task["ansible.builtin.set_fact"].values()
    with contextlib.nullcontext() if width else pytest.raises(jinja2.UndefinedError):
        assert str(jinja.from_string(fact).render(known)) == width
