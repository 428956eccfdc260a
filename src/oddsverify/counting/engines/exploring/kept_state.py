"""Showing that what one run leaves behind cannot matter to the next.

Shipped code often writes to objects that outlive the call. Three kinds of writing are admitted.

- A *counter* or a log is added to and never consulted. It is replaced by a `RunningTotal`, which can be
  added to, and ends the exploration if it is used for anything else.
- A *scratch* variable is set in each run before it is read, so it is removed before each run. A container
  is scratch too, if each run clears it first.
- A *memo* gains entries, or is set once; `memos` has the rules.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from oddsverify.counting.engines.exploring.memos import Memos, Place, is_fill
from oddsverify.counting.engines.guard import holders
from oddsverify.counting.engines.guard.snapshots import Change
from oddsverify.counting.engines.guard.tripwires import Alarm, Tripwire, trip


def keeps_state(name: str) -> str:
    return f"it keeps state between runs in {name}"


def _is_number(value: Any) -> bool:
    return type(value) in (int, float, Fraction, RunningTotal) or (
        not issubclass(type(value), Tripwire) and value.__class__ in (int, float)
    )


class RunningTotal(Tripwire):
    """A number that depends on earlier runs. So does any sum or product with it."""

    __slots__ = ()

    def _stay(self, other: Any) -> Any:
        return self if _is_number(other) else trip(self)

    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = _stay

    def __hash__(self) -> int:
        trip(self)


_READS = "__len__ __iter__ __reversed__ __contains__ __bool__ __eq__ __add__ __radd__ __delitem__ __repr__ __str__"


class WriteOnlyContainer:
    """`proxy` takes the place of a container that runs write to.

    It can be added to. While it holds only numbers, its entries read as a `RunningTotal`. Once a run has cleared it,
    it is a new container for the rest of that run, and `touched` is told of each use.
    """

    def __init__(self, original: Any, alarm: Alarm, name: str, touched: Callable[[], None]) -> None:
        self._original, self._touched = original, touched
        self._entry = RunningTotal(0, alarm, keeps_state(name))
        items = holders.items_of(original)
        values = items[1::2] if issubclass(type(original), dict) else items
        self._all_numbers = issubclass(type(original), (dict, list)) and all(map(_is_number, values))
        self._was_read = False
        self._cleared: Any = None

        def forwarding(name: str) -> Callable[..., Any]:
            return lambda _, *args: self._method(name)(*args)

        members = {name: forwarding(name) for name in ("__getitem__", "__setitem__", *_READS.split())}
        members |= {"__slots__": (), "__getattribute__": lambda _, name: self._method(name)}  # type: ignore[dict-item]
        self.proxy = type("WriteOnly", (Tripwire,), members)(original, alarm, keeps_state(name))

    def end_run(self) -> None:
        self._cleared = None

    def _method(self, name: str) -> Any:
        if self._cleared is not None:
            self._touched()
            return self._forwarded(name)
        if name in ("append", "appendleft", "add", "__setitem__"):
            return self._write
        methods: dict[str, Callable[..., Any]] = {
            "get": self._read,
            "__getitem__": lambda key: self._read(key, 0),
        }
        if type(self._original) in (list, dict, set):
            methods["clear"] = self._clear
        return methods.get(name) or trip(self._entry)

    def _forwarded(self, name: str) -> Any:
        if name == "__bool__":
            return lambda: bool(self._cleared)
        return (lambda other: other + self._cleared) if name == "__radd__" else getattr(self._cleared, name)

    def _clear(self) -> None:
        self._touched()
        self._write(None)  # What it is then filled with may be anything.
        self._cleared = type(self._original)()

    def _write(self, *values: Any) -> None:
        self._all_numbers &= _is_number(values[-1])
        if self._was_read and not self._all_numbers:
            trip(self._entry)

    def _read(self, key: Any, default: Any = None) -> RunningTotal:
        self._was_read = True
        self._write(default)
        return self._entry


@dataclass
class KeptState:
    """The places that runs have been seen to write to, each with its name. Twins are made without them."""

    counters: dict[Place, str] = field(default_factory=dict)
    scratch: dict[Place, str] = field(default_factory=dict)
    memos: Memos = field(default_factory=Memos)
    _owners: dict[int, Any] = field(default_factory=dict)  # So that their ids stay their own.

    def names(self) -> str:
        return " or ".join(sorted({*self.counters.values(), *self.scratch.values()}))

    def note(self, change: Change, owner: Any, name: str) -> bool:
        """Take in a change that a run made to `owner`'s copy, and say whether the earlier runs are void."""
        place = id(owner), change.name
        if place in self.scratch or (place in self.counters and _is_number(change.after)):
            return False
        self._owners[id(owner)] = owner
        if is_fill(change) and not self.memos.are_full:
            return self.memos.note(place, change, name)
        self.memos.at_first.pop(place, None)
        if change.name is None or (_is_number(change.before) and _is_number(change.after)):
            self.counters[place] = name
            return True
        self.counters.pop(place, None)
        self.scratch[place] = name
        if not isinstance(owner, type) and change.name not in holders.slots_of(type(owner)):
            self.scratch |= {(id(kind), change.name): name for kind in type(owner).__mro__}  # No default shows through.
        return True
