"""Holding profiles to the shipped JSON Schema."""

import json

import jsonschema
import yaml

from tests.support.runtimes import ROOT

SCHEMA = jsonschema.Draft7Validator(json.loads((ROOT / "data/profile.schema.json").read_text()))


def validate_all_under(directory):
    """Every profile that we wrote there, earlier ones included. Those that tests forge differ in
    their first line."""
    for path in directory.rglob("*.yaml"):
        if path.is_file() and path.read_bytes().startswith(b"# Written by clinfo-plus"):
            SCHEMA.validate(yaml.load(path.read_bytes(), yaml.CSafeLoader))
