"""Showing that what one run leaves behind cannot matter to the next.

Shipped code often writes to objects that outlive the call. Three kinds of writing are admitted.

- A *counter* or a log is added to and never consulted. It is replaced by a `Leftover`, which can be
  added to, and ends the exploration if it is used for anything else.
- A *scratch* variable is set in each run before it is read. It is removed before each run.
- A *memo* gains entries, or is set once. Each path must give the same with it as it is now, while it
  fills, and once it is full. A large table that one run builds is tried only in the last two ways.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

import numpy as np

from oddsverify.counting.engines.guard import holders, known
from oddsverify.counting.engines.guard.scopes import Scope
from oddsverify.counting.engines.guard.snapshots import ABSENT, Change, same
from oddsverify.counting.engines.guard.tripwires import Alarm, Tripwire, trip

_TABLE = 200

Place = tuple[int, str | None]  # The id of one of the user's objects, and an attribute of it, or None for its items.


def reads_leftover(name: str) -> str:
    return f"it keeps state between runs in {name}"


def _is_number(value: Any) -> bool:
    return type(value) in (int, float, Fraction, Leftover) or (
        not issubclass(type(value), Tripwire) and value.__class__ in (int, float)
    )


class Leftover(Tripwire):
    """A number that depends on earlier runs. So does any sum or product with it."""

    __slots__ = ()

    def _stay(self, other: Any) -> Any:
        return self if _is_number(other) else trip(self)

    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = _stay

    def __hash__(self) -> int:
        trip(self)


def write_only(original: Any, alarm: Alarm, name: str) -> Tripwire:
    """In place of a container that runs add to. While it holds only numbers, its entries read as a `Leftover`."""
    entry = Leftover(0, alarm, reads_leftover(name))
    is_counter = issubclass(type(original), (dict, list))
    values = holders.items_of(original)[1::2] if issubclass(type(original), dict) else holders.items_of(original)
    facts = {"all numbers": is_counter and all(map(_is_number, values)), "read": False}

    def write(*values: Any) -> None:
        facts["all numbers"] &= _is_number(values[-1])
        if facts["read"] and not facts["all numbers"]:
            trip(entry)

    def read(key: Any, default: Any = None) -> Leftover:
        facts["read"] = True
        write(default)
        return entry

    methods: dict[str, Callable[..., Any]] = {"append": write, "appendleft": write, "add": write, "get": read}

    class WriteOnly(Tripwire):
        __slots__ = ()

        def __getattribute__(self, name: str) -> Any:
            return methods.get(name) or trip(self)

        def __getitem__(self, key: Any) -> Leftover:
            return read(key, 0)

        def __setitem__(self, key: Any, value: Any) -> None:
            write(value)

    return WriteOnly(original, alarm, reads_leftover(name))


@dataclass
class Leftovers:
    """The places that runs have been seen to write to, each with its name. Twins are made without them."""

    counters: dict[Place, str] = field(default_factory=dict)
    scratch: dict[Place, str] = field(default_factory=dict)
    memos: set[str] = field(default_factory=set)
    memos_are_full: bool = False
    _owners: list[Any] = field(default_factory=list)  # So that their ids stay their own.

    def names(self) -> str:
        return " or ".join(sorted({*self.counters.values(), *self.scratch.values()}))

    def note(self, change: Change, owner: Any, name: str) -> bool:
        """Take in a change that a run made to `owner`'s copy, and say whether the earlier runs are void."""
        place = id(owner), change.name
        if place in self.scratch or (place in self.counters and _is_number(change.after)):
            return False
        if _fills(change) and not self.memos_are_full:
            self.memos.add(name)
            return False
        self._owners.append(owner)
        if change.name is None or (_is_number(change.before) and _is_number(change.after)):
            self.counters[place] = name
            return True
        self.counters.pop(place, None)
        self.scratch[place] = name
        if not isinstance(owner, type) and change.name not in holders.slots_of(type(owner)):
            self.scratch |= {(id(kind), change.name): name for kind in type(owner).__mro__}  # No default shows through.
        return True


def is_table(fill: Change) -> bool:
    """Whether a memo gained so much at once that it is a table built on first use; or it is a cache of ours."""
    if fill.name is None:
        return len(fill.after) - len(fill.before) > 2 * _TABLE
    kind = type(fill.holder)
    if known.is_ours(kind) and known.is_library_class(kind) and kind is not Scope:
        return True
    return (fill.after.size if type(fill.after) is np.ndarray else len(holders.items_of(fill.after))) > _TABLE


def _fills(change: Change) -> bool:
    if change.name is not None:
        return change.before is None or change.before is ABSENT
    return issubclass(type(change.holder), dict) and same(change.before, change.after[: len(change.before)])
