"""explain and report."""

import html.parser
import json
import sys

import pytest

from clinfo_plus.profile import catalog
from clinfo_plus.profile.store import Store
from tests.support.names import AWKWARD
from tests.support.runtimes import DATA


@pytest.fixture
def samples(recorded):
    path = Store(recorded).beside(".samples.json")
    taken = json.loads((DATA / "h100.samples.json").read_text())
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
    assert "python3-matplotlib" in err


def test_a_report_never_replaces_the_profile(recorded, cli):
    assert cli("report", "-o", recorded).exit_code == cli("report", "-o", "/no/such").exit_code == 2
    assert cli("get", "id").exit_code == 0
