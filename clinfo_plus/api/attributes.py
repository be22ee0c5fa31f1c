"""A device's values as attributes: the key `simd.group_size` is `device.simd.group_size`."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

from clinfo_plus.errors import Error, did_you_mean
from clinfo_plus.profile import layout, query
from clinfo_plus.profile.model import UNVERIFIED, Entry


class Topic:
    _entry: Entry
    _prefix: str

    def __init__(self, entry: Entry, prefix: str) -> None:
        vars(self).update(_entry=entry, _prefix=prefix)

    def _get(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        key = self._prefix + name
        for keys in _key_lists(self._entry):
            if key in keys:
                return copied(query.lookup(self._usable(), key))
            if any(known.startswith(f"{key}.") for known in keys):
                return Topic(self._entry, f"{key}.")
        raise AttributeError(f"a device has no {key}. {did_you_mean(name, self._names())}")

    def _usable(self) -> Entry:
        return self._entry if self._entry.status == UNVERIFIED else query.trusted(self._entry)

    def _names(self) -> list[str]:
        *_, keys = _key_lists(self._entry)
        inside = (k.removeprefix(self._prefix) for k in keys if k.startswith(self._prefix))
        return [*dict.fromkeys(key.partition(".")[0] for key in inside)]

    def __dir__(self) -> list[str]:
        return sorted({*super().__dir__(), *self._names()})

    def __repr__(self) -> str:
        topic = self._prefix.rstrip(".").rpartition(".")[2]
        try:
            values = ((name, self._get(name)) for name in self._names())
            shown = (repr(v) if isinstance(v, Topic) else f"{name}={v!r}" for name, v in values)
            return f"{topic}({', '.join(shown)})"
        except Error as error:
            return f"{topic}(no values: {error})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Topic) and (self._entry, self._prefix) == (
            other._entry,
            other._prefix,
        )

    def __hash__(self) -> int:
        return hash((self._entry.id, self._prefix))

    # Hidden from type checkers, so that they catch a misspelt name.
    if not TYPE_CHECKING:
        __getattr__ = _get

        def __setattr__(self, name: str, value: object) -> None:
            raise AttributeError("a profile is read-only")

        def __delattr__(self, name: str) -> None:
            raise AttributeError("a profile is read-only")


def copied(value: Any) -> Any:
    """A caller may change what it gets, and no later caller is affected."""
    if isinstance(value, Mapping):
        return {name: copied(item) for name, item in value.items()}
    return [*map(copied, value)] if isinstance(value, list | tuple) else value


def _key_lists(entry: Entry) -> Iterator[list[str]]:
    """The entry's own keys come first, since the whole list means loading every declaration."""
    yield [*layout.KEYS, *entry.findings]
    from clinfo_plus.profile.catalog import KEYS

    yield [*KEYS]
