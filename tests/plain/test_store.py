"""The profile's file."""

import json
import random

import pytest
import yaml

from clinfo_plus.errors import InputError
from clinfo_plus.profile import document, yaml_reader, yaml_writer
from clinfo_plus.profile.store import Store
from clinfo_plus.version import SCHEMA
from tests.support.runtimes import DATA


@pytest.mark.parametrize("version", range(1, SCHEMA + 1))
def test_a_real_profile_of_each_format_opens_whole(version):
    path = DATA / f"profile-{version}.yaml"
    assert document.from_survey(Store(path).read()) == yaml.safe_load(path.read_text())


def test_any_text_survives_any_parser():
    pieces = ["no", "y", "1e3", "0x1F", "1_0", "19:00.0", "~", ": ", " #", "\n", "'", '"', "é"]
    pieces += ["\x1b", "\x85", "-", "*", "2026-12-25", ".inf", " ", "e1", "0o7", "=", "<<", "Null"]
    chance = random.Random(1)
    texts = pieces + ["".join(chance.choices(pieces, k=3)) for _ in range(500)]
    written = yaml_writer.dump({"texts": texts})
    assert yaml.safe_load(written) == yaml_reader.load(written) == {"texts": texts}
    assert yaml_writer.dump(["1e3", "0o7", "y"]) == b'["1e3", "0o7", "y"]\n'


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: f"---\n{text}...\n".encode(),
        lambda text: json.dumps(yaml.safe_load(text)).encode(),
        lambda text: f"{text}a_later_key: [1]\n".encode(),
    ],
    ids=["CRLF", "BOM", "UTF-16", "document marks", "JSON", "an unknown key"],
)
def test_a_profile_as_people_save_it_reads_the_same(recorded, resave):
    clean = Store(recorded).read()
    recorded.write_bytes(resave(recorded.read_text()))
    assert Store(recorded).read() == clean


BOMB = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(12))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "mapping"),
        ("#" * (33 << 20), "32 MiB"),
        (f"a: &a {'x' * 50_000}\nb: [{'*a, ' * 50_000}]", "1 MiB of text"),
        (f"a: &a {{{'x' * 1000}: 1}}\nb: [{'*a, ' * 5000}]", "1 MiB of text"),
        ("[" * 100_000, "nest"),
        (BOMB, "aliases"),
        ("a: &a [*a]", "anchor"),
        ("schema: 1\nschema: 1", "line 2"),
        ("schema: 1\ndevices: [{id: a, name: b, type: gpu}]", "devices[0].status"),
        ("\0", "line 1"),
    ],
    ids=lambda text: text[:10],
)
def test_a_bad_file_is_refused_with_its_name_and_the_cause(recorded, content, cause):
    recorded.write_text(content)
    with pytest.raises(InputError) as refusal:
        Store(recorded).read()
    assert str(recorded) in str(refusal.value)
    assert cause in str(refusal.value)


def test_no_change_to_one_value_gives_a_traceback(recorded, cli):
    profile, chance = yaml.safe_load(recorded.read_text()), random.Random(2)

    def places(node):
        for key in range(len(node)) if isinstance(node, list) else node:
            yield node, key
            if isinstance(node[key], dict | list) and key != "extensions":
                yield from places(node[key])

    for node, key in chance.sample(list(places(profile)), 150):
        original = node[key]
        node[key] = chance.choice([None, -1, "x", [], [None], {"a": 1}, True, 1.5])
        recorded.write_text(json.dumps(profile))
        assert cli("get", "simd.group_size").exit_code in range(6)
        assert cli("status").exit_code in (2, 4)
        node[key] = original


def test_a_number_that_json_cannot_hold_is_read_as_text():
    assert yaml_reader.load(b"[1e999, .inf, 1e3]") == ["1e999", ".inf", 1000]


def test_the_json_copy_is_used_only_while_it_matches(recorded):
    store = Store(recorded)
    store.write(store.read(), {})
    copy = store.beside(".json")
    whole = copy.read_text()
    copy.write_text(whole.replace('"banks": 32', '"banks": 16'))
    assert store.read().devices[1].value("local_memory.banks") == 32
    copy.write_text(whole)
    recorded.write_text(recorded.read_text().replace("banks: 32", "banks: 64"))
    assert store.read().devices[1].value("local_memory.banks") == 64


def test_the_last_ten_profiles_are_kept(recorded):
    store = Store(recorded)
    for number in range(13):
        store.write(store.read()._replace(probed_at=str(number)), {})
    assert [Store(path).read().probed_at for path in store.history()] == [*map(str, range(2, 12))]


def many_gpus(count):
    survey = Store(DATA / "release-1.1.0/profile.yaml").read()
    return survey._replace(
        devices=tuple(survey.devices[-1]._replace(id=f"g{n}") for n in range(count))
    )


def test_a_profile_of_200_devices_is_read_with_its_samples(tmp_path, cli):
    store, taken = (
        Store(tmp_path / "big.yaml"),
        json.loads((DATA / "h200.samples.json").read_text()),
    )
    store.write(many_gpus(200), {f"g{n}": taken for n in range(200)})
    assert min(store.path.stat().st_size, store.beside(".samples.json").stat().st_size) > 4 << 20
    assert cli("get", "id", "--device", 150, "--profile", store.path) == (0, "g150\n", "")
    assert "█" in cli("explain", "local_memory.banks", "--device", 199, "--profile", store.path).out
    assert store.flat_matches()


def test_a_profile_that_could_not_be_read_is_not_written(recorded, monkeypatch):
    monkeypatch.setattr("clinfo_plus.profile.store.MAX_BYTES", 100_000)
    before = recorded.read_bytes()
    with pytest.raises(InputError, match="past the limit"):
        Store(recorded).write(many_gpus(8), {})
    assert recorded.read_bytes() == before


@pytest.mark.parametrize("digest", ["574876e5", "00919273", "12345678901234e5", "0123456789012345"])
def test_a_digest_stays_text_when_pyyaml_saves_it_again(digest):
    assert yaml_reader.load(yaml.safe_dump([digest, 16777216]).encode()) == [digest, 16777216]
