"""Holding profiles to the shipped JSON Schema."""

import json

import jsonschema

from tests.support.runtimes import ROOT

SCHEMA = jsonschema.Draft7Validator(json.loads((ROOT / "data/profile.schema.json").read_text()))
