"""The types that a field can have. Each says how its values are checked, shown and compared."""

import math
import operator
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple


def spell(value: Any) -> str:
    """A value as scripts get it. Spaces separate a list's items, and colons a record's."""
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, list):
        return " ".join(map(spell, value)) if value else "none"
    if isinstance(value, dict):
        return ":".join(spell(value[name]) for name in sorted(value))
    return str(value)


def variable(key: str) -> str:
    """A key's name in a shell, a build or a kernel."""
    return "CLINFO_PLUS_" + key.replace(".", "_").upper()


def size_of(count: int) -> str:
    power, unit = (30, "GiB") if count >= 2**30 else (20, "MiB") if count >= 2**20 else (10, "KiB")
    return f"{count / 2**power:.4g} {unit}"


class Kind(NamedTuple):
    description: str
    accepts: Callable[[Any], bool]
    schema: dict[str, Any]
    annotation: str  # its Python type
    show: Callable[[Any], str] = spell  # for people
    same: Callable[[Any, Any], bool] = operator.eq
    order: Callable[[Any], Any] | None = None  # if set, a fleet's usual value is the median by it
    timed: bool = False  # whether it differs a little from one probe to the next
    # For a rate: the least ratio to a fleet's median that is odd, however well the fleet agrees.
    floor: float | None = None
    # Given an old value and a new one that differs, either of which may be null: is it a loss?
    worse: Callable[[Any, Any], bool] | None = None
    choices: Sequence[str] = ()
    columns: Sequence[str] = ()  # the parts of each item, if it is a list of records


def _is_text(value: Any) -> bool:
    return isinstance(value, str)


def choice(*words: str) -> Kind:
    """A later release may add a word, so any text is accepted when a profile is read."""
    schema = {"type": "string", "examples": [*words]}
    return Kind(" or ".join(words), _is_text, schema, "str", choices=words)


def list_of(description: str, item: Kind) -> Kind:
    return Kind(
        description,
        lambda value: isinstance(value, list) and all(map(item.accepts, value)),
        {"type": "array", "items": item.schema},
        f"list[{item.annotation}]",
    )


def mapping_of(description: str, item: Kind) -> Kind:
    return Kind(
        description,
        lambda value: isinstance(value, dict) and all(map(item.accepts, value.values())),
        {"type": "object", "additionalProperties": item.schema},
        f"dict[str, {item.annotation}]",
    )


def records(columns: Mapping[str, Kind], show_one: Callable[[Any], str]) -> Kind:
    """A list of mappings, each with these parts."""

    def accepts(value: Any) -> bool:
        return isinstance(value, dict) and all(k.accepts(value.get(n)) for n, k in columns.items())

    def same(one: Any, other: Any) -> bool:
        pairs = zip(one, other, strict=False)
        parts = (kind.same(a[name], b[name]) for a, b in pairs for name, kind in columns.items())
        return len(one) == len(other) and all(parts)

    properties = {name: kind.schema for name, kind in columns.items()}
    schema = {"type": "object", "properties": properties, "required": [*columns]}
    description = f"a list of mappings with {' and '.join(columns)}"
    return list_of(description, Kind("", accepts, schema, "dict[str, Any]"))._replace(
        show=lambda items: ", ".join(map(show_one, items)),
        same=same,
        timed=any(kind.timed for kind in columns.values()),
        columns=tuple(columns),
    )


def within(one: float, other: float, ratio: float) -> bool:
    return max(one, other) <= ratio * min(one, other)


def timing(tolerance: float) -> Kind:
    """A figure from a clock. Two are the same unless their ratio is beyond `tolerance`."""
    return NUMBER._replace(same=lambda a, b: within(a, b, tolerance), order=float, timed=True)


def is_gone(old: Any, new: Any) -> bool:
    return old is not None and new is None


def ranked(kind: Kind, merit: Callable[[Any], Any]) -> Kind:
    """Values with less merit are worse, and so is none."""
    return kind._replace(
        worse=lambda old, new: old is not None and (new is None or merit(new) < merit(old))
    )


def more_is_better(kind: Kind) -> Kind:
    return ranked(kind, operator.pos)


def less_is_better(kind: Kind) -> Kind:
    return ranked(kind, operator.neg)


def any_will_do(kind: Kind) -> Kind:
    """Programs adapt to any value, such as a SIMD width, but lose if there is none."""
    return kind._replace(worse=is_gone)


def requirement(kind: Kind) -> Kind:
    """What a feature needs, if anything. Another key says whether the feature works."""
    return kind._replace(worse=lambda old, new: False)


def _whole(description: str, least: int) -> Kind:
    return Kind(
        description,
        lambda value: type(value) is int and least <= value < 2**64,
        {"type": "integer", "minimum": least},
        "int",
    )


COUNT = _whole("a whole number", 0)
SIZE = _whole("a whole number above 0", 1)
NUMBER = Kind(
    "a number",
    lambda value: COUNT.accepts(value) or (type(value) is float and 0 <= value < math.inf),
    {"type": "number", "minimum": 0},
    "float",
    show="{:g}".format,
)
FLAG = Kind("true or false", lambda value: isinstance(value, bool), {"type": "boolean"}, "bool")
TEXT = Kind("text", _is_text, {"type": "string"}, "str")
ANYTHING = Kind("any value", lambda value: True, {}, "Any")
TEXTS = list_of("a list of texts", TEXT)
SIZES = list_of("a list of whole numbers above 0", SIZE)
TEXT_BY_NAME = mapping_of("a mapping of names to texts", TEXT)

# Two probes of a healthy device differ by far less than these.
RATE = more_is_better(timing(1.15))._replace(floor=1.05)
# Transfers also depend on what else the host is doing.
LINK_RATE = RATE._replace(floor=1.15)
FEATURE = more_is_better(FLAG)
RATIO = timing(1.6)
FAULTS = list_of("a list of tests' names", TEXT)._replace(
    worse=lambda old, new: old is not None and (new is None or not {*new} <= {*old})
)


class Field(NamedTuple):
    key: str
    kind: Kind
    meaning: str
    use: str = ""
    unit: str = ""
    required: bool = False
    tuned: bool = False  # whether it is the winner of a timed search, which may be a near tie
    use_needs: str = ""  # the key of a value without which `use` would be bad advice

    @property
    def stable(self) -> bool:
        """Whether every probe of one device and driver should give the same value."""
        return not (self.tuned or self.kind.timed)
