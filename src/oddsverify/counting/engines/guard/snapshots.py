"""Telling whether a run has changed some objects, and putting them back."""

import operator
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from types import CellType
from typing import Any

import numpy as np

from oddsverify.counting.engines.guard import holders
from oddsverify.counting.engines.guard.known import CONTAINERS

ABSENT = object()
_LARGE = 5000  # A list or an array of more items is too slow to compare after every run.

_MUTATORS = """__setitem__ __delitem__ __iadd__ __imul__ __ior__ __iand__ __isub__ __ixor__ append extend insert pop
    popitem remove clear sort reverse update setdefault add discard difference_update intersection_update
    symmetric_difference_update __init__"""


class Sealed:
    """A list, dict or set that says when it is written to, so that it need not be compared after every run."""

    __slots__ = ()


def sealed_type(base: Any, written: list[Any], members: dict[str, Any] | None = None) -> type:
    """A kind of `base` whose objects add themselves to `written`, and otherwise pass for plain ones."""

    def mutator(name: str) -> Any:
        def method(self: Any, *args: Any, **options: Any) -> Any:
            written.append(self)
            return getattr(base, name)(self, *args, **options)

        return method

    names = [*_MUTATORS.split(), "move_to_end", "__missing__"]
    mutators = {name: mutator(name) for name in names if base in CONTAINERS and hasattr(base, name)}
    disguise = {"__class__": property(lambda _: base), "__reduce_ex__": lambda self, _: (base, (base(self),))}
    return type(base.__name__, (Sealed, base), {"__slots__": ()} | mutators | disguise | (members or {}))


@dataclass(frozen=True)
class Change:
    """In `holder`, to the attribute `name`; or if that is None, to its items, which `before` and `after` then list."""

    holder: Any
    name: str | None
    before: Any
    after: Any


@dataclass
class _Record:
    holder: Any
    attributes: dict[str, Any]
    items: list[Any]

    def changes(self) -> Iterator[Change]:
        attributes, items = holders.attributes_of(self.holder), holders.items_of(self.holder)
        for name in self.attributes | attributes:
            before, after = self.attributes.get(name, ABSENT), attributes.get(name, ABSENT)
            if before is not after:
                yield Change(self.holder, name, before, after)
        if not same(self.items, items):
            yield Change(self.holder, None, self.items, items)


def same(before: list[Any], after: list[Any]) -> bool:
    """Compared by identity, since `==` would take 1 for 1.0, and would ask a stand-in for its value."""
    return len(before) == len(after) and all(map(operator.is_, before, after))


class _Glance:
    """Everything that some holders hold, in one flat list that is quick to make again."""

    def __init__(self, records: Iterable[_Record]) -> None:
        self._views: list[Any] = []  # Live, so they follow their holders.
        self._awkward: list[_Record] = []
        for record in records:
            holder, kind = record.holder, type(record.holder)
            if kind is dict:
                self._views += [holder, holder.values()]
            elif kind in (list, set):
                self._views.append(holder)
            elif kind is CellType or holders.slots_of(kind) or issubclass(kind, (*CONTAINERS, np.ndarray)):
                self._awkward.append(record)
            elif (namespace := holders.namespace_of(holder)) is not None:
                self._views += [namespace, namespace.values()]
        self._lengths, self._held = list(map(len, self._views)), list(chain.from_iterable(self._views))

    def is_unchanged(self) -> bool:
        return (
            list(map(len, self._views)) == self._lengths
            and all(map(operator.is_, chain.from_iterable(self._views), self._held))
            and not any(any(record.changes()) for record in self._awkward)
        )


class Snapshot:
    """What some objects held when they were added. `written` lists the sealed ones that have been written to."""

    def __init__(self, written: list[Any]) -> None:
        self._written = written
        self._open: dict[int, _Record] = {}  # These are compared after every run.
        self._sealed: dict[int, _Record] = {}
        self._glance: _Glance | None = None  # Made only while every open holder is as recorded.
        self._trusts_lists = True

    def add(self, holder: Any) -> None:
        kind = type(holder)
        if kind is np.ndarray:
            is_sealed = holder.size > _LARGE
        else:
            is_distrusted = not self._trusts_lists and issubclass(kind, list) and len(holder) <= _LARGE
            is_sealed = issubclass(kind, Sealed) and not is_distrusted
        records = self._sealed if is_sealed else self._open
        records[id(holder)] = _Record(holder, holders.attributes_of(holder), holders.items_of(holder))
        self._glance = None

    def distrust_lists(self) -> None:
        """For code that uses heapq, which writes to a sealed list unannounced."""
        self._trusts_lists, self._glance = False, None
        for key, record in list(self._sealed.items()):
            if issubclass(type(record.holder), list) and len(record.items) <= _LARGE:
                self._open[key] = self._sealed.pop(key)

    def add_variable(self, scope: object, name: str, value: Any) -> None:
        """Give a module a variable that it had all along."""
        vars(scope)[name] = value
        self._open.setdefault(id(scope), _Record(scope, {}, [])).attributes[name] = value
        self._glance = None

    def holders(self) -> list[Any]:
        """All that may differ from how they were added."""
        return [*(record.holder for record in self._open.values()), *self._written]

    def changes(self, thorough: bool = False) -> list[Change]:
        """A `thorough` look also finds what was written unannounced, to a large list or array, by code in C."""
        found = []
        if not (self._glance and self._glance.is_unchanged()):
            found = [change for record in self._open.values() for change in record.changes()]
            self._glance = self._glance if found else _Glance(self._open.values())
        if thorough or self._written:
            sealed = self._sealed.keys() if thorough else self._sealed.keys() & map(id, self._written)
            found += [change for key in sealed for change in self._sealed[key].changes()]
        return found

    def undo(self, changes: Iterable[Change]) -> None:
        for change in changes:
            if change.name is None:
                holders.put_items(change.holder, change.before)
            elif change.before is ABSENT:
                holders.remove_attribute(change.holder, change.name)
            else:
                holders.put_attribute(change.holder, change.name, change.before)
