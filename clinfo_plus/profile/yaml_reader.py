"""YAML to plain data in one bounded pass.

PyYAML's own loader recurses without limit, expands aliases without limit, lets a repeated key
win silently, and reads the PCI address 0000:19:00.0 as a number in base 60. So we take its
parser's events and build the data here.
"""

import functools
import re
from typing import Any

import yaml

MAX_DEPTH = 32
MAX_NODES = 3_000_000  # more than the largest profile has
MAX_ALIASED_NODES, MAX_ALIASED_CHARACTERS = 100_000, 1 << 20

_WORDS = {
    **dict.fromkeys(("", "~", "null")),
    **dict.fromkeys(("true", "yes", "on"), True),
    **dict.fromkeys(("false", "no", "off"), False),
}
_WHOLE = re.compile(r"[-+]?[0-9]{1,30}")
_DECIMAL = re.compile(r"[-+]?(\.[0-9]+|[0-9]+\.?[0-9]*)([eE][-+]?[0-9]{1,2})?")
# PyYAML leaves out the quotes of digests such as 574876e5 and 00919273.
_DIGEST = re.compile(r"(?=0|.*e)([0-9a-f]{8}){1,2}")

KeyPath = tuple[str | int, ...]


class YamlError(ValueError):
    def __init__(self, line: int, problem: str) -> None:
        super().__init__(f"line {line}: {problem}")


def load(content: bytes, lines: dict[KeyPath, int] | None = None) -> Any:
    """The data in `content`, with every key as text.

    A caller that passes `lines` gets the line of each key in it, and every scalar but null as it
    was typed: 4.10 and yes are not 4.1 and True to a driver.
    """
    try:
        return _Builder(content, lines).document()
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise YamlError(line, f"{error.problem}{_likely_cause(content, line)}") from None
    except yaml.reader.ReaderError as error:
        line = content.count(b"\n", 0, error.position) + 1
        raise YamlError(line, f"this is not UTF-8 text ({error.reason})") from None


def _likely_cause(content: bytes, line: int) -> str:
    """What pasting from a web page or an editor leaves. A parser may notice it a line late."""
    causes = {
        rb"^ *\t": "is indented with a tab; use spaces",
        "\N{NO-BREAK SPACE}".encode(): "has a no-break space; type a plain one",
        rb"^```": "is a Markdown fence; remove it",
    }
    for number, text in list(enumerate(content.splitlines(), 1))[max(line - 2, 0) : line]:
        for pattern, cause in causes.items():
            if re.search(pattern, text):
                return f" (line {number} {cause})"
    return ""


@functools.lru_cache(maxsize=4096)
def plain_scalar(text: str) -> Any:
    if text.lower() in _WORDS:
        return _WORDS[text.lower()]
    if _DIGEST.fullmatch(text):
        return text
    if _WHOLE.fullmatch(text):
        return int(text)
    return float(text) if len(text) < 40 and _DECIMAL.fullmatch(text) else text


class _Builder:
    def __init__(self, content: bytes, lines: dict[KeyPath, int] | None) -> None:
        self._next: Any = yaml.CSafeLoader(content).get_event
        self._lines = lines
        self._anchors: dict[str, tuple[Any, int, int]] = {}  # each with its nodes and characters
        self._nodes = self._characters = 0
        self._aliased_nodes = self._aliased_characters = 0

    def document(self) -> Any:
        self._next()
        found = None
        while isinstance(start := self._next(), yaml.DocumentStartEvent):
            data = self._node(self._next(), ())
            if data is not None and found is not None:
                raise _error(start, "a second YAML document starts here; keep only one")
            found = found if data is None else data
            self._next()
        return found

    def _node(self, event: Any, path: KeyPath) -> Any:
        nodes, characters = self._nodes, self._characters
        self._nodes += 1
        if nodes >= MAX_NODES:
            raise _error(event, f"it has more than the limit of {MAX_NODES} items")
        kind = type(event)
        if kind is yaml.ScalarEvent:
            self._characters += len(event.value)
            data = plain_scalar(event.value) if event.implicit[0] else event.value
            data = data if data is None or self._lines is None else event.value
        elif kind is yaml.AliasEvent:
            return self._alias(event, len(path))
        elif len(path) >= MAX_DEPTH:
            raise _error(event, f"it is nested deeper than the limit of {MAX_DEPTH}")
        else:
            data = self._mapping(path) if kind is yaml.MappingStartEvent else self._list(path)
        if event.anchor:
            self._anchors[event.anchor] = data, self._nodes - nodes, self._characters - characters
        return data

    def _alias(self, event: Any, depth: int) -> Any:
        if event.anchor not in self._anchors:
            raise _error(event, f"*{event.anchor} names no finished anchor; quote it if it is text")
        data, nodes, characters = self._anchors[event.anchor]
        self._nodes += nodes
        self._characters += characters
        self._aliased_nodes += nodes
        self._aliased_characters += characters
        if self._aliased_nodes > MAX_ALIASED_NODES:
            raise _error(event, f"its aliases expand past the limit of {MAX_ALIASED_NODES} items")
        if self._aliased_characters > MAX_ALIASED_CHARACTERS:
            raise _error(event, "its aliases expand past the limit of 1 MiB of text")
        if depth + _height(data) > MAX_DEPTH:
            raise _error(event, f"its aliases nest deeper than the limit of {MAX_DEPTH}")
        return data

    def _list(self, path: KeyPath) -> list[Any]:
        items: list[Any] = []
        while type(event := self._next()) is not yaml.SequenceEndEvent:
            items.append(self._child(event, event, (*path, len(items))))
        return items

    def _mapping(self, path: KeyPath) -> dict[str, Any]:
        items: dict[str, Any] = {}
        while type(key := self._next()) is not yaml.MappingEndEvent:
            if type(key) is not yaml.ScalarEvent:
                raise _error(key, "a key should be plain text")
            if key.value in items:
                raise _error(key, f"{key.value} is given twice; keep one")
            self._characters += len(key.value)
            items[key.value] = self._child(key, self._next(), (*path, key.value))
        bases = items["<<"] if isinstance(items.get("<<"), list) else [items.get("<<")]
        if all(isinstance(base, dict) for base in bases):
            del items["<<"]
            return {key: value for each in (*bases[::-1], items) for key, value in each.items()}
        return items

    def _child(self, start: Any, event: Any, path: KeyPath) -> Any:
        if self._lines is not None:
            self._lines[path] = start.start_mark.line + 1
        return self._node(event, path)


def _height(data: Any) -> int:
    if not isinstance(data, dict | list):
        return 0
    return 1 + max(map(_height, data.values() if isinstance(data, dict) else data), default=0)


def _error(event: Any, problem: str) -> YamlError:
    return YamlError(event.start_mark.line + 1, problem)
