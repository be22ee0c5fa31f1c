"""What people read: list, show, explain, report, and the tables after a probe."""

import html.parser
import json
import sys

import pytest

from clinfo_plus.cli import output, overview
from clinfo_plus.profile import catalog, timings
from clinfo_plus.profile.store import Store
from tests.support.names import AWKWARD
from tests.support.runtimes import DATA


@pytest.fixture
def samples(recorded):
    path = Store(recorded).beside(".samples.json")
    taken = json.loads((DATA / "h200.samples.json").read_text())
    path.write_text(json.dumps({"clinfo-plus samples": {"nvidia-h200": taken}}))
    return path


def test_explain_gives_the_meaning_the_method_the_claim_the_use_and_a_plot(samples, cli):
    said = cli("explain", "simd.group_size").out
    for part in ("nvidia-h200: 32", "advance together", "spun", "claims: 32", "barrier", "█"):
        assert part in said
    bars = {
        line.split()[0]: line.count("█")
        for line in cli("explain", "local_memory.banks").out.splitlines()
        if "█" in line
    }
    assert bars["32"] > 10 * bars["33"]


def test_every_key_and_method_can_be_explained(samples, cli, recorded):
    Store(recorded).write(Store(recorded).read(), None)
    assert {cli("explain", key).exit_code for key in catalog.KEYS} == {0}
    methods = {
        f.method for entry in Store(recorded).read().devices for f in entry.findings.values()
    }
    assert methods - {None} <= set(catalog.METHODS)
    assert cli("explain", "simd.width").exit_code == 5


@pytest.mark.parametrize(
    "damage", ["", "[]", '{"clinfo-plus samples": {"nvidia-h200": {"banks": {"reads": 0}}}}']
)
def test_damaged_samples_cost_only_the_plot(samples, cli, damage):
    samples.write_text(damage)
    exit_code, out, _ = cli("explain", "local_memory.banks")
    assert (exit_code, "█" in out) == (0, False)


class Page(html.parser.HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.tags, self.links, self.text = [], [], ""
        self.feed(source)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.links += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, data):
        self.text += data


def test_the_report_stands_alone_and_keeps_names_as_text(samples, edit_gpu, cli, tmp_path):
    edit_gpu(lambda gpu: gpu.update(name=AWKWARD))
    assert cli("report", "-o", tmp_path / "page.html") == (0, "", "")
    page = Page((tmp_path / "page.html").read_text())
    assert "script" not in page.tags
    assert "<script>[red]" in page.text
    assert [link[:18] for link in page.links] == ["data:image/svg+xml"] * 5
    # PoCL's preferred multiple is not its width.
    assert "The driver says" in page.text


def test_without_matplotlib_the_report_has_no_plots_and_says_so(samples, cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    exit_code, out, err = cli("report")
    assert (exit_code, Page(out).links) == (0, [])
    assert "matplotlib" in err


@pytest.mark.parametrize(
    ("prefix", "advice"),
    [
        ("/usr", "sudo apt install python3-matplotlib"),
        ("pipx/clinfo-plus", "pipx inject clinfo-plus matplotlib"),
        ("venv", "-m pip install matplotlib"),
    ],
)
def test_the_advice_fits_the_installation(recorded, cli, monkeypatch, tmp_path, prefix, advice):
    (tmp_path / "pipx/clinfo-plus").mkdir(parents=True)
    (tmp_path / "pipx/clinfo-plus/pipx_metadata.json").touch()
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    monkeypatch.setattr(sys, "prefix", str(tmp_path / prefix))
    assert advice in cli("report").err


@pytest.mark.parametrize(
    "name", ["banks", "bank_bytes", "padding.float", "conflict_slowdown.float"]
)
def test_only_a_device_with_banks_is_told_to_pad(recorded, cli, name):
    said = [cli("explain", f"local_memory.{name}", "--device", d) for d in ("gpu", "cpu")]
    assert [(each.exit_code, "Use:" in each.out) for each in said] == [(0, True), (0, False)]


def test_list_asks_the_drivers_only_if_there_is_no_profile(host):
    [before] = host.run("list").out.splitlines()
    [listed] = json.loads(host.run("list", "--json").out)["devices"]
    assert not host.path.parent.exists()
    assert "measure" not in {action for action, *_ in host.drivers.asked}
    device = host.probe()
    assert (listed["id"], listed["status"]) == (device["id"], None)
    assert before == f"0  {device['id']}  gpu  not probed  {device['name']}"
    assert host.run("list").out == before.replace("not probed", "valid") + "\n"


def test_list_fails_with_advice_if_there_is_no_driver(cli):
    exit_code, out, err = cli("list")
    assert (exit_code, out, "pocl-opencl-icd" in err) == (1, "", True)


def test_show_opens_with_every_summary_and_brief_stops_there(recorded, cli):
    *summaries, origin = cli("show", "--brief").out.splitlines()
    whole = cli("show").out.splitlines()
    assert whole[: len(summaries)] == summaries and whole[-1] == origin
    for part in ("139.8 GiB, 132 compute units", "32 banks of 4 bytes", "normal for a CPU", "GB/s"):
        assert any(part in line for line in summaries)
    assert len(summaries) < 25 < len(whole)


def test_no_key_breaks_at_80_columns(host, monkeypatch):
    monkeypatch.setattr(output, "width", lambda: 80)
    said = host.run("probe").out + host.run("show").out
    assert set(host.device["evidence"]) <= set(said.split())
    assert max(len(line) for line in said.splitlines() if str(host.path) not in line) <= 80


def test_the_table_after_a_probe_explains_itself_and_tells_of_other_work(recorded, capsys):
    cpu, gpu = Store(recorded).read().devices
    busy = timings.disturbed(rate := gpu.finding("memory.copy_gbps"))
    overview.say([cpu._replace(findings={}), gpu.with_findings({"memory.copy_gbps": busy})])
    said = capsys.readouterr().out
    assert "1 is normal" in said and "false" not in said and f"{rate.value:g}" not in said
    assert said.count("disturbed") == said.count("timings of nvidia-h200") == 1
