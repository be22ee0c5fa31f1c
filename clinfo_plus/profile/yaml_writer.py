"""Plain data to YAML that parsers of versions 1.1 and 1.2 read alike."""

import re
from typing import Any

import yaml

_HARMLESS = re.compile(r"[A-Za-z/]([A-Za-z0-9_./+ -]*[A-Za-z0-9_./+-])?")
_RESERVED = re.compile(r"y|n|yes|no|on|off|true|false|null|e[-+]?[0-9]+", re.IGNORECASE)


class _Dumper(yaml.CSafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True


def _text(dumper: _Dumper, text: str) -> Any:
    plain = _HARMLESS.fullmatch(text) and not _RESERVED.fullmatch(text)
    return dumper.represent_scalar("tag:yaml.org,2002:str", text, style="" if plain else '"')


def _list(dumper: _Dumper, items: list[Any]) -> Any:
    inline = not any(isinstance(item, dict) for item in items)
    return dumper.represent_sequence("tag:yaml.org,2002:seq", items, flow_style=inline)


def _mapping(dumper: _Dumper, items: dict[str, Any]) -> Any:
    # A probe's record takes one line.
    inline = "outcome" in items and "inputs" in items
    return dumper.represent_mapping("tag:yaml.org,2002:map", items, flow_style=inline)


_Dumper.add_representer(dict, _mapping)
_Dumper.add_representer(str, _text)
_Dumper.add_representer(list, _list)


def dump(data: Any) -> bytes:
    return yaml.dump(data, Dumper=_Dumper, sort_keys=False, width=1 << 20).encode()
