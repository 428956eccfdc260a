"""Telling whether a run has changed some objects, and putting them back.

Comparing every table after every run would be too slow. So a twin's lists, dicts and sets are *sealed*: they
announce each write, and are compared only then. So are the objects of a class that has many (see
`sealed_objects`). All other objects are compared after every run.

A *holder* is any object, class or cell of a closure. It holds attributes and, if it is a container, items.
"""

import gc
import operator
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from types import CellType
from typing import Any

import numpy as np

from oddsverify.counting.engines.guard import holders, sealed_objects
from oddsverify.counting.engines.guard.known import CONTAINERS

ABSENT = object()  # In a `Change`, the value of an attribute that does not exist.
_LARGE = 5000  # A list or an array of more items is too slow to compare after every run.

_WRITTEN = "<written>"  # The name under which a sealed type has its list of writes, which no code can spell.
_MUTATORS = """__setitem__ __delitem__ __iadd__ __imul__ __ior__ __iand__ __isub__ __ixor__ append extend insert pop
    popitem remove clear sort reverse update setdefault add discard difference_update intersection_update
    symmetric_difference_update __init__ move_to_end __missing__"""


class Sealed:
    """A list, dict or set that says when it is written to, so that it need not be compared after every run."""

    __slots__ = ()


def is_unwritten_list(thing: Any) -> bool:
    """Tell whether this is a twin's sealed list that has announced no write in this run."""
    kind = type(thing)
    if not (issubclass(kind, Sealed) and issubclass(kind, list)):
        return False
    return not any(container is thing for container in vars(kind)[_WRITTEN])


def sealed_type(base: Any, written: list[Any], members: dict[str, Any]) -> type:
    """Make a subclass of the container `base`, with these extra members, that passes for `base` itself.

    Its objects add themselves to `written` whenever a method that could change them is called.
    """

    def announcing(name: str) -> Callable[..., Any]:
        def method(container: Any, *args: Any, **options: Any) -> Any:
            written.append(container)
            return getattr(base, name)(container, *args, **options)

        return method

    namespace: dict[str, Any] = {"__slots__": (), _WRITTEN: written}
    if base in CONTAINERS:
        namespace |= {name: announcing(name) for name in _MUTATORS.split() if hasattr(base, name)}
    namespace["__class__"] = property(lambda _: base)
    # What `copy.copy` makes of it is the run's own, and so is a plain container.
    namespace["__reduce_ex__"] = lambda container, _: (base, (base(container),))
    return type(base.__name__, (Sealed, base), namespace | members)


@dataclass(frozen=True)
class Change:
    """A change to the attribute `name` of `holder`.

    If `name` is None, the change is to the holder's items, and `before` and `after` list them all.
    """

    holder: Any
    name: str | None
    before: Any
    after: Any


def same_objects(before: list[Any], after: list[Any]) -> bool:
    """Tell whether two lists hold the very same objects. `==` would take 1 for 1.0, and would question a stand-in."""
    return len(before) == len(after) and all(map(operator.is_, before, after))


@dataclass
class _RecordedContents:
    """What one holder held when it was added to a snapshot."""

    holder: Any
    attributes: dict[str, Any]
    items: list[Any]

    def changes(self) -> Iterator[Change]:
        """Yield each way in which the holder differs now."""
        attributes = holders.attributes_of(self.holder)
        items = holders.items_of(self.holder)
        for name in self.attributes | attributes:
            before = self.attributes.get(name, ABSENT)
            after = attributes.get(name, ABSENT)
            if before is not after:
                yield Change(self.holder, name, before, after)
        if not same_objects(self.items, items):
            yield Change(self.holder, None, self.items, items)


def _has_only_full_slots(record: _RecordedContents) -> bool:
    """Tell whether a holder is a cell or has nothing but slots, and has a value in each.

    The collector's list of its values skips an empty slot, so with one a value could move to another slot unseen.
    """
    kind = type(record.holder)
    if kind is CellType:
        return bool(record.attributes)
    if issubclass(kind, (*CONTAINERS, np.ndarray)) or holders.namespace_of(record.holder) is not None:
        return False
    return 0 < len(record.attributes) == len(holders.slots_of(kind))


class _QuickCheck:
    """A quick test that some holders are as they were when this was made. It does not say what has changed.

    All that the holders hold is put in one flat list, which is compared with live views of them in a single pass.
    """

    def __init__(self, records: Iterable[_RecordedContents]) -> None:
        self._views: list[Any] = []
        self._with_full_slots: list[Any] = []
        self._without_views: list[_RecordedContents] = []
        for record in records:
            holder = record.holder
            kind = type(holder)
            # A dict gives two views, of its keys and of its values. A cell, a slot, an array or another kind of
            # container has no such view. The collector lists what cells and slots hold, and the rest go the slow way.
            if kind is dict:
                self._views += [holder, holder.values()]
            elif kind in (list, set):
                self._views.append(holder)
            elif _has_only_full_slots(record):
                self._with_full_slots.append(holder)
            elif kind is CellType or holders.slots_of(kind) or issubclass(kind, (*CONTAINERS, np.ndarray)):
                self._without_views.append(record)
            elif (namespace := holders.namespace_of(holder)) is not None:
                self._views += [namespace, namespace.values()]
        self._lengths = list(map(len, self._views))
        self._held = list(chain.from_iterable(self._views))
        self._held_in_slots = gc.get_referents(*self._with_full_slots)

    def is_unchanged(self) -> bool:
        """Tell whether every holder still holds the very same objects."""
        for record in self._without_views:
            if any(record.changes()):
                return False
        if self._with_full_slots and not same_objects(self._held_in_slots, gc.get_referents(*self._with_full_slots)):
            return False
        if list(map(len, self._views)) != self._lengths:
            return False
        return all(map(operator.is_, chain.from_iterable(self._views), self._held))


class Snapshot:
    """What some objects held when they were added. `written` is the list to which the sealed ones add themselves."""

    def __init__(self, written: list[Any]) -> None:
        self._written = written
        # Both are keyed by the id of the holder.
        self._always_compared: dict[int, _RecordedContents] = {}
        self._seldom_compared: dict[int, _RecordedContents] = {}  # Those that are sealed, and large arrays.
        self._quick_check: _QuickCheck | None = None  # It is made only at a time when nothing has changed.
        self._trusts_lists = True
        self._sealed_objects: set[int] = (
            set()
        )  # The ids of those that announce writes, as `sealed_objects` has them do.
        self._trusts_objects = True

    def add(self, holder: Any) -> None:
        """Record what an object holds now."""
        records = self._seldom_compared if self._is_seldom_compared(holder) else self._always_compared
        records[id(holder)] = _RecordedContents(holder, holders.attributes_of(holder), holders.items_of(holder))
        self._quick_check = None

    def _is_seldom_compared(self, holder: Any) -> bool:
        """Tell whether a holder is left out of the comparison after each run, as it is sealed or a large array.

        Once heapq is within reach, a sealed list is left out only if it is large.
        """
        kind = type(holder)
        if kind is np.ndarray:
            return bool(holder.size > _LARGE)
        if not self._trusts_lists and issubclass(kind, list) and len(holder) <= _LARGE:
            return False
        return issubclass(kind, Sealed) or (self._trusts_objects and id(holder) in self._sealed_objects)

    def seal(self, kind: type, objects: Iterable[Any]) -> None:
        """Have some objects of a twin's class announce each write. Neither they nor the class may have been added."""
        if self._trusts_objects:
            self._sealed_objects.update(map(id, objects))
            sealed_objects.seal(kind, self._sealed_objects, self._written)

    def distrust_objects(self) -> None:
        """Compare the sealed objects after every run, since some code within reach may write to them unannounced."""
        self._trusts_objects = False
        for key in self._sealed_objects & self._seldom_compared.keys():
            self._always_compared[key] = self._seldom_compared.pop(key)
            self._quick_check = None

    def distrust_lists(self) -> None:
        """Compare all but the large lists after every run, since heapq writes to a sealed list unannounced."""
        self._trusts_lists = False
        self._quick_check = None
        for key, record in list(self._seldom_compared.items()):
            if issubclass(type(record.holder), list) and len(record.items) <= _LARGE:
                self._always_compared[key] = self._seldom_compared.pop(key)

    def add_variable(self, scope: object, name: str, value: Any) -> None:
        """Give the copy of a module a variable, and record it as if it had been there all along."""
        vars(scope)[name] = value
        record = self._always_compared.setdefault(id(scope), _RecordedContents(scope, {}, []))
        record.attributes[name] = value
        self._quick_check = None

    def suspects(self) -> list[Any]:
        """List the holders that `changes` compares, which are those that a run may have changed."""
        return [record.holder for record in self._always_compared.values()] + self._written

    def changes(self, thorough: bool = False) -> list[Change]:
        """List how the objects differ from when they were added.

        A `thorough` look also finds what code in C has written unannounced to a large list or array.
        """
        changes: list[Change] = []
        passes_quick_check = self._quick_check is not None and self._quick_check.is_unchanged()
        if not passes_quick_check:
            for record in self._always_compared.values():
                changes += record.changes()
            if not changes:
                self._quick_check = _QuickCheck(self._always_compared.values())
        if thorough:
            for record in self._seldom_compared.values():
                changes += record.changes()
        elif self._written:
            for key in self._seldom_compared.keys() & map(id, self._written):
                changes += self._seldom_compared[key].changes()
        return changes

    def undo(self, changes: Iterable[Change]) -> None:
        """Put back what these changes replaced."""
        for change in changes:
            if change.name is None:
                holders.put_items(change.holder, change.before)
            elif change.before is ABSENT:
                holders.remove_attribute(change.holder, change.name)
            else:
                holders.put_attribute(change.holder, change.name, change.before)
