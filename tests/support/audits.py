"""Imagined drivers' faults, for the fake child, and reading what `audit` says."""

import json

from clinfo_plus.profile.protocol import Fault

HANG = Fault("crash", "no answer within 30 s")
UNBUILT = {"kind": "unbuilt", "reason": "an unresolved symbol"}
AREAS = ("integer", "conversion", "math", "control_flow", "memory", "indexing", "runtime")
CLEAN = {area: [] for area in AREAS}


def _matching(keys, culprits):
    return [key for key in keys if key in culprits or key.split()[0] in culprits]


def wrong(*culprits, when=lambda keys, setup: True):
    """A judge under whom these names or keys give wrong results."""

    def judge(keys, setup):
        details = {"flaw": "f(1) is 3, not 2", "arguments": ["1"], "expected": "2", "actual": "3"}
        found = dict.fromkeys(_matching(keys, culprits), details)
        return {"kind": "wrong", "wrong": found} if found and when(keys, setup) else None

    return judge


def ending(how, *culprits, when=lambda keys, setup: True):
    """A judge under whom any job with one of these ends so."""
    return lambda keys, setup: how if _matching(keys, culprits) and when(keys, setup) else None


def either(*judges):
    return lambda *job: next(filter(None, (judge(*job) for judge in judges)), None)


def by_name(output):
    """The first device's faults in the output of `audit --json`."""
    return {fault["name"]: fault for fault in json.loads(output)["devices"][0]["faults"]}
