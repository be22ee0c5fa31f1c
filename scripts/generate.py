"""Write the files that come from the probes' declarations: python -m scripts.generate"""

import json
import textwrap
from collections.abc import Iterable
from pathlib import Path
from string import Template
from typing import Any

from clinfo_plus.logs import events
from clinfo_plus.profile import layout
from clinfo_plus.profile.catalog import KEYS, PROBES, VALUES
from clinfo_plus.profile.kinds import Field
from clinfo_plus.profile.model import Entry
from clinfo_plus.version import SCHEMA
from scripts import kernel_versions

ROOT = Path(__file__).parents[1]
Schema = dict[str, Any]


def _object(fields: Iterable[Field], **nested: Schema) -> Schema:
    """Keys that we do not know are allowed: later releases add them."""
    schema: Schema = {"type": "object", "properties": {}}
    for field in fields:
        *topics, name = field.key.split(".")
        parent = schema
        for topic in topics:
            parent = parent["properties"].setdefault(topic, _object(()))
        rule = field.kind.schema if field.required else _or_null(field.kind.schema)
        parent["properties"][name] = {"description": field.meaning, **rule}
        if field.required:
            parent.setdefault("required", []).append(name)
    schema["properties"].update(nested)
    return schema


def _or_null(rule: Schema) -> Schema:
    return {**rule, "type": [rule["type"], "null"]} if rule else rule


def json_schema() -> str:
    device = _object(
        (*layout.IDENTITY, *VALUES.values()),
        **{name: _or_null(_object(fields)) for name, fields in layout.SECTIONS.items()},
        evidence={"type": "object", "additionalProperties": _object(layout.EVIDENCE)},
    )
    records = {"type": "object", "additionalProperties": _object(layout.RECORD)}
    device["properties"]["probe"]["properties"]["records"] = records
    profile = _object(
        layout.HEAD,
        devices={"type": "array", "items": device},
        drivers={"type": "array", "items": _object(layout.DRIVER)},
        together=_object(layout.TOGETHER),
        machine=_object(layout.MACHINE),
    )
    profile["required"].append("devices")
    profile["properties"]["schema"]["maximum"] = SCHEMA
    head = {"$schema": "http://json-schema.org/draft-07/schema#", "title": "clinfo-plus profile"}
    return json.dumps({**head, **profile}, indent=1) + "\n"


def _items(fields: Iterable[Field], prefix: str = "") -> str:
    lines = [".Bl -tag -width Ds"]
    for field in fields:
        kind = field.kind.description + (f", in {field.unit}" if field.unit else "")
        lines += [f".It Ic {prefix}{field.key} No ({kind})"]
        for sentence in f"{field.meaning} {field.use}".strip().replace(". ", ".\n").splitlines():
            lines += textwrap.wrap(sentence, 78, break_on_hyphens=False)
    return "\n".join([*lines, ".El"]).replace("×", r"\(mu")


def profile_page() -> str:
    lists = {name: _items(fields, f"{name}.") for name, fields in layout.SECTIONS.items()}
    return Template((ROOT / "man/clinfo-plus-profile.5.in").read_text()).substitute(
        lists,
        head=_items(layout.HEAD),
        identity=_items(layout.IDENTITY),
        values=_items(VALUES.values()),
        evidence=_items(layout.EVIDENCE),
        record=_items(layout.RECORD),
        probes=textwrap.fill(", ".join(PROBES) + ".", 78),
        driver=_items(layout.DRIVER),
        together=_items(layout.TOGETHER),
        machine=_items(layout.MACHINE),
        events=_items(events.FIELDS),
    )


_TOPICS_HEAD = '''"""The types of a device's attributes, for editors and type checkers.

`make generate` writes this file.
None means that there is no value; `Device.evidence` says why.
"""

import builtins
from typing import Any

from clinfo_plus.api.attributes import Topic
'''


def _classes(path: list[str]) -> Iterable[str]:
    """A class for the keys under `path`, after those that it refers to."""
    below = [key.split(".")[len(path) :] for key in KEYS if key.split(".")[: len(path)] == path]
    lines = []
    for name in dict.fromkeys(parts[0] for parts in below):
        if field := KEYS.get(".".join([*path, name])):
            # An attribute may be named float.
            annotation = field.kind.annotation.replace("float", "builtins.float")
            always = not path and Entry._field_defaults.get(name, "") is not None
            lines.append(f"    {name}: {annotation}{'' if always else ' | None'}")
        else:
            yield from _classes([*path, name])
            lines.append(f"    {name}: {_class_name([*path, name])}")
    yield "\n".join([f"class {_class_name(path)}(Topic):", *lines, ""])


def _class_name(path: list[str]) -> str:
    return "".join(word.capitalize() for name in path for word in name.split("_")) or "Topics"


def typed_attributes() -> str:
    return "\n\n".join([_TOPICS_HEAD, *_classes([])])


PRODUCTS = {
    "data/profile.schema.json": json_schema,
    "man/clinfo-plus-profile.5": profile_page,
    "clinfo_plus/api/topics.py": typed_attributes,
    kernel_versions.RECORD: kernel_versions.record_text,
}

if __name__ == "__main__":
    for path, make in PRODUCTS.items():
        (ROOT / path).write_text(make())
