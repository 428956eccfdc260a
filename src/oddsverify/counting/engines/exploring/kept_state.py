"""Showing that what one run leaves behind cannot matter to the next.

Shipped code often writes to objects that outlive the call. When a run is seen to do so, the search starts over with
a twin in which the place that was written to is of one of three kinds. If the code does not fit that kind, it trips
the alarm.

- A *counter* or a log is added to and never consulted, as in `self.rounds += 1`. The twin has a `WriteOnlyNumber` or
  a `WriteOnlyContainer` in its place.
- A *scratch* variable is set in each run before it is read, as in `self.last = roll`. The twin goes without it, so
  that reading it first fails. A container is scratch too, if each run clears it first.
- A *memo* gains entries, or is set once. `memos` has the rules.

A *place* is an attribute of one of the user's objects, or its items. A `Change` names the attribute, or has None for
the items.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from oddsverify.counting.engines.exploring.memos import Memos, Place, is_fill
from oddsverify.counting.engines.guard import holders
from oddsverify.counting.engines.guard.snapshots import Change
from oddsverify.counting.engines.guard.tripwires import Alarm, Tripwire, is_tripwire, trip

# The special methods that a container may be used through once a run has cleared it.
_CONTAINER_METHODS = """__getitem__ __setitem__ __delitem__ __len__ __iter__ __reversed__ __contains__ __bool__ __eq__
    __add__ __radd__ __repr__ __str__"""


def keeps_state(name: str) -> str:
    """Give the reason for `Unsafe` when the state under this name may change the odds."""
    return f"it keeps state between runs in {name}"


class WriteOnlyNumber(Tripwire):
    """A number that depends on earlier runs. So does any sum or product with it, and any other use trips the alarm."""

    __slots__ = ()

    def _absorb(self, other: Any) -> "WriteOnlyNumber":
        """Give this same stand-in as the result of arithmetic with a number. Any other operand trips the alarm."""
        if not _is_number(other):
            trip(self)
        return self

    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = _absorb

    def __hash__(self) -> int:
        trip(self)


def _is_number(value: Any) -> bool:
    """Tell whether a value is a number, or a stand-in for one, so that adding it to a counter runs no user's code."""
    if type(value) in (int, float, Fraction, WriteOnlyNumber):
        return True
    return not is_tripwire(value) and value.__class__ in (int, float)  # An open number passes for one of these.


class WriteOnlyContainer:
    """The workings of `proxy`, which takes the place of a container that runs write to.

    The proxy can be added to. While it holds only numbers, each entry reads as a `WriteOnlyNumber`, which allows
    `stats[key] += 1`. Once a run has cleared it, it is a new container for the rest of that run, and `on_use` is
    called for each use. Anything else trips the alarm.
    """

    def __init__(self, original: Any, alarm: Alarm, name: str, on_use: Callable[[], None]) -> None:
        self._kind = type(original)
        self._on_use = on_use
        self._entry = WriteOnlyNumber(0, alarm, keeps_state(name))
        items = holders.items_of(original)
        values = items[1::2] if issubclass(self._kind, dict) else items  # A dict gives keys and values by turns.
        self._holds_only_numbers = issubclass(self._kind, (dict, list)) and all(map(_is_number, values))
        self._was_read = False
        self._cleared: Any = None  # The container of this run, once the run has cleared it.
        self.proxy = self._proxy_type()(original, alarm, keeps_state(name))

    def end_run(self) -> None:
        """Forget what this run has put in the container since it cleared it."""
        self._cleared = None

    def _proxy_type(self) -> type:
        """Make a kind of tripwire that passes every attribute, and the methods of a container, to `_method`."""

        def forwarding(name: str) -> Callable[..., Any]:
            return lambda _proxy, *args: self._method(name)(*args)

        members: dict[str, object] = {name: forwarding(name) for name in _CONTAINER_METHODS.split()}
        members["__getattribute__"] = lambda _proxy, name: self._method(name)
        members["__slots__"] = ()
        return type("WriteOnly", (Tripwire,), members)

    def _method(self, name: str) -> Any:
        """Give what the proxy has under this name. Raises `Unsafe` if that could show what earlier runs wrote."""
        if self._cleared is not None:
            self._on_use()
            return self._method_of_cleared(name)
        if name in ("append", "appendleft", "add", "__setitem__"):
            return self._write
        if name == "get":
            return self._read
        if name == "__getitem__":
            return lambda key: self._read(key, default=0)  # `[]` has no default, so any number will do.
        if name == "clear" and self._kind in (list, dict, set):
            return self._clear
        trip(self._entry)

    def _method_of_cleared(self, name: str) -> Any:
        """Give the method of this name of the real container that the run has had since it cleared the proxy."""
        # The built-in containers get these two from Python, and have no such methods.
        if name == "__bool__":
            return lambda: bool(self._cleared)
        if name == "__radd__":
            return lambda other: other + self._cleared
        return getattr(self._cleared, name)

    def _clear(self) -> None:
        """Give the run an empty container of its own, which it may read freely, as no earlier run shows in it."""
        self._on_use()
        self._write(None)  # What it is then filled with may be anything.
        self._cleared = self._kind()

    def _write(self, *arguments: Any) -> None:
        """Stand for `append`, `add` or `__setitem__`, whose last argument is the value. Nothing is stored.

        Entries are read as write-only numbers, which is true to the real container only while it holds numbers alone.
        So the alarm is tripped once it has both been read and been given anything else, in either order.
        """
        self._holds_only_numbers &= _is_number(arguments[-1])
        if self._was_read and not self._holds_only_numbers:
            trip(self._entry)

    def _read(self, key: Any, default: Any = None) -> WriteOnlyNumber:
        """Give a write-only number for any key. Raises `Unsafe` if the real entry may be something else."""
        self._was_read = True
        self._write(default)  # The real container may give the default, so that must be a number too.
        return self._entry


@dataclass
class KeptState:
    """The places that runs have been seen to write to, by kind, each with the user's name for it."""

    counters: dict[Place, str] = field(default_factory=dict)
    scratch: dict[Place, str] = field(default_factory=dict)
    memos: Memos = field(default_factory=Memos)
    # By id, each object that has such a place. They are held so that their ids stay their own.
    owners: dict[int, Any] = field(default_factory=dict)

    def names(self) -> str:
        """Name the counters and the scratch variables, for a message. The text is empty if there are none."""
        return " or ".join(sorted({*self.counters.values(), *self.scratch.values()}))

    def note(self, change: Change, owner: Any, name: str) -> bool:
        """Take in a change that a run made to the copy of `owner`, and tell whether the search must start over.

        A place is taken for a memo if it can be one, else for a counter, and else for scratch.

        It must whenever the present twin was not made for that kind of state in that place. Each guess is safe, since
        code that does not fit it trips the alarm in the next search.
        """
        place = id(owner), change.name
        is_as_expected = place in self.scratch or (place in self.counters and _is_number(change.after))
        if is_as_expected:
            return False
        self.owners[id(owner)] = owner
        if is_fill(change) and not self.memos.are_full:
            return self.memos.note(place, change, name)

        self.memos.at_first.pop(place, None)  # If it was taken for a memo, it is none after all.
        is_container = change.name is None
        if is_container or (_is_number(change.before) and _is_number(change.after)):
            self.counters[place] = name
            return True

        self.counters.pop(place, None)
        self.scratch[place] = name
        if not isinstance(owner, type) and change.name not in holders.slots_of(type(owner)):
            # With the object's attribute gone, a default in its class must not show through.
            for kind in type(owner).__mro__:
                self.scratch[id(kind), change.name] = name
        return True
