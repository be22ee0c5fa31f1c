"""Write the files that come from the table of fields: python -m scripts.generate"""

import json
import textwrap
from collections.abc import Iterable
from pathlib import Path
from string import Template
from typing import Any

from clinfo_plus.profile import layout
from clinfo_plus.profile.fields import VALUES, Field
from clinfo_plus.version import SCHEMA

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
    words = {"enum": [*rule["enum"], None]} if "enum" in rule else {}
    return {**rule, "type": [rule["type"], "null"], **words}


def json_schema() -> str:
    device = _object(
        (*layout.IDENTITY, *VALUES.values()),
        **{name: _or_null(_object(fields)) for name, fields in layout.SECTIONS.items()},
        evidence={"type": "object", "additionalProperties": _object(layout.EVIDENCE)},
    )
    profile = _object(
        layout.HEAD,
        devices={"type": "array", "items": device},
        drivers={"type": "array", "items": _object(layout.DRIVER)},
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
        driver=_items(layout.DRIVER),
        machine=_items(layout.MACHINE),
    )


PRODUCTS = {"data/profile.schema.json": json_schema, "man/clinfo-plus-profile.5": profile_page}

if __name__ == "__main__":
    for path, make in PRODUCTS.items():
        (ROOT / path).write_text(make())
