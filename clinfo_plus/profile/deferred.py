"""Most readers want one value of one device, so the others are never built."""

import functools
from collections.abc import Callable, Collection, Iterator, Mapping
from typing import Any, TypeVar

Item = TypeVar("Item")


class Deferred(Mapping[str, Item]):
    """A mapping whose items are read when they are first used."""

    def __init__(self, keys: Collection[str], read: Callable[[str], Item]) -> None:
        self._keys, self._read = keys, functools.cache(read)

    def __getitem__(self, key: str) -> Item:
        if key not in self._keys:
            raise KeyError(key)
        return self._read(key)

    def __iter__(self) -> Iterator[str]:
        return iter(self._keys)

    def __len__(self) -> int:
        return len(self._keys)

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (dict(self),)
