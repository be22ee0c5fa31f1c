"""The types that a field can have, each with its test and its JSON Schema."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple


class Kind(NamedTuple):
    description: str
    accepts: Callable[[Any], bool]
    schema: dict[str, Any]


def choice(*words: str) -> Kind:
    return Kind(
        " or ".join(words), lambda value: value in words, {"type": "string", "enum": [*words]}
    )


def list_of(description: str, item: Kind) -> Kind:
    return Kind(
        description,
        lambda value: isinstance(value, list) and all(map(item.accepts, value)),
        {"type": "array", "items": item.schema},
    )


def _whole(description: str, least: int) -> Kind:
    return Kind(
        description,
        lambda value: type(value) is int and least <= value < 2**64,
        {"type": "integer", "minimum": least},
    )


COUNT = _whole("a whole number", 0)
SIZE = _whole("a whole number above 0", 1)
NUMBER = Kind(
    "a number",
    lambda value: COUNT.accepts(value) or (type(value) is float and 0 <= value < math.inf),
    {"type": "number", "minimum": 0},
)
FLAG = Kind("true or false", lambda value: isinstance(value, bool), {"type": "boolean"})
TEXT = Kind("text", lambda value: isinstance(value, str), {"type": "string"})
TEXTS = list_of("a list of texts", TEXT)
SIZES = list_of("a list of whole numbers above 0", SIZE)
CACHES = list_of(
    "a list of mappings with bytes and latency_ns",
    Kind(
        "",
        lambda value: (
            isinstance(value, dict)
            and SIZE.accepts(value.get("bytes"))
            and NUMBER.accepts(value.get("latency_ns"))
        ),
        {
            "type": "object",
            "properties": {"bytes": SIZE.schema, "latency_ns": NUMBER.schema},
            "required": ["bytes", "latency_ns"],
        },
    ),
)
TEXT_BY_NAME = Kind(
    "a mapping of names to texts",
    lambda value: isinstance(value, dict) and all(map(TEXT.accepts, value.values())),
    {"type": "object", "additionalProperties": TEXT.schema},
)
