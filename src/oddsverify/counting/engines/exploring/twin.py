"""The twin for `explore`.

Its only stand-ins are open numbers, so it admits more code than other twins do: where code could tell a stand-in
from a number, it is given the real number. It also puts in place what `kept_state` and `memos` have learnt.

An *open number* stands for a value computed from a draw that has not been chosen. Three kinds of state may outlive a
run. A *counter* is added to and never consulted, so the twin has a write-only stand-in for it. A *scratch* variable is
set before it is read, so the twin goes without it. A *memo* is a cache that only fills. A *sealed* container reports
each write, and so need not be compared.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, NoReturn

from oddsverify.counting.engines.exploring.fidelity import is_faithful_code, is_faithful_object, is_read_only
from oddsverify.counting.engines.exploring.kept_state import (
    KeptState,
    WriteOnlyContainer,
    WriteOnlyNumber,
    keeps_state,
)
from oddsverify.counting.engines.exploring.memos import watching_members
from oddsverify.counting.engines.exploring.open_numbers import OpenNumber, made_real
from oddsverify.counting.engines.exploring.ranges import TwinRange, with_twin_range
from oddsverify.counting.engines.guard import bytecode, sealed_objects
from oddsverify.counting.engines.guard.bytecode import CodeFacts
from oddsverify.counting.engines.guard.snapshots import ABSENT, Sealed
from oddsverify.counting.engines.guard.tripwires import is_tripwire, trip
from oddsverify.counting.engines.guard.twin import Twin
from oddsverify.counting.libraries import is_class, is_library_class, is_ours

# A game may use these functions of ours, and the classes of these packages. They touch no file and draw nothing,
# and the user's functions that they hold or are given are the twin's.
_OUR_FUNCTIONS = {"cards", "exact", "format_number", "judge", "session", "solve"}
_OUR_PACKAGES = ("arithmetic", "counting", "wagers", "solver", "games", "frozen")


@dataclass
class GameTraits:
    """What has been learnt of a function. It lasts from search to search, and says how to make and run the twin."""

    kept: KeptState = field(default_factory=KeptState)
    unsealed: set[int] = field(default_factory=set)  # The ids of the containers that it writes to unannounced.
    has_loops: bool = False  # Watching for loops is several times slower, so it waits until a run seems endless.
    has_handlers: bool = False  # Whether it can catch an error.
    compares_identities: bool = False  # Whether it may use `is` on a number, so that small integers must be real.
    why_no_stand_ins: str | None = None  # The reason that every number must be real, if there is one.


class ExploringTwin(Twin):
    """A twin that is made as the `traits` say, and that adds to them what it reads in the code that it copies."""

    def __init__(self, traits: GameTraits) -> None:
        self._traits = traits
        self._kept = traits.kept
        # Until the memos are full, the twin has them as they were before `explore` began.
        self._memos_at_first = {} if self._kept.memos.are_full else dict(self._kept.memos.at_first)
        self._write_only: list[WriteOnlyContainer] = []
        self._our_caches: set[int] = set()  # The ids of the dicts inside objects of ours, which need no watching.
        self._missed: list[tuple[Any, Any]] = []  # Each memo in which this run has missed a key, with that key.
        # Whether the runs so far, given real numbers, did just what the real function does. See `fidelity`. That is not
        # so if the function keeps state, which the twin hides or undoes. A run may turn this false, and never true.
        self.is_faithful = not self._kept.owners
        # Whether a faithful run can change nothing but sealed containers, so that the twin need not be compared.
        self.is_read_only = not traits.unsealed
        super().__init__()

    def check_memos(self) -> None:
        """Raise `Unsafe` unless the run has put in each memo whatever it sought there and did not find."""
        for memo, key in self._missed:
            if not dict.__contains__(memo, key):
                self._refuse_memo(memo)

    def end_run(self) -> None:
        """Forget what lasts for one run only."""
        self.is_faithful &= not self.written
        super().end_run()
        self._missed.clear()
        for container in self._write_only:
            container.end_run()

    # Which code is admitted.

    def admits(self, ours: Any) -> bool:
        """Tell whether a game may use this class or function of oddsverify."""
        if isinstance(ours, type):
            package = ours.__module__.split(".")[1]
            return package in _OUR_PACKAGES
        return ours.__name__ in _OUR_FUNCTIONS

    def objection(self, reading: CodeFacts, variables: Mapping[str, Any]) -> str | None:
        """Name a special attribute in some code that leads out of the twin, and add the rest to the traits.

        An operator that is called by name, or an `is`, could tell an open number from a real one. Neither is refused,
        since the traits then have the game given real numbers instead. The result is None if nothing is objected to.
        """
        if operators := reading.special & bytecode.OPERATORS:
            self._traits.why_no_stand_ins = self._traits.why_no_stand_ins or f"it calls {min(operators)} by name"
        for operand in reading.identities:
            # An open number is never a truth value, so `is True` cannot expose one.
            if operand != bytecode.TRUTH_VALUE and not bytecode.names_an_object(operand, variables):
                self._traits.compares_identities = True
                self.is_faithful = False  # The twin has a new `TwinRange` for each mention of one range.
        self._traits.has_handlers |= reading.has_handlers
        self.is_faithful &= is_faithful_code(reading)
        if reading.attributes & sealed_objects.SILENT_ATTRIBUTES:
            self.snapshot.distrust_objects()
        return min(reading.special - bytecode.OPERATORS - bytecode.SELF_DESCRIPTION, default=None)

    # Which checks the runs can do without.

    def _judge_part(self, thing: Any, is_imitated: bool) -> None:
        """Bring back the checks that are needed once a run can reach this object, or a substitute that imitates it."""
        if self.is_faithful:
            self.is_faithful = not is_imitated and is_faithful_object(thing)
            self.is_read_only &= is_read_only(thing)
        if sealed_objects.may_write_silently(thing):
            self.snapshot.distrust_objects()

    def before_snapshot(self, copies: list[Any]) -> None:
        """Seal the objects of each newly copied class that has many.

        One that is known to keep state stays unsealed, since a turn of a loop that announces a write is no redraw.
        """
        objects_by_class = defaultdict(list)
        for copied in copies:
            if id(self.original(copied)) not in self._kept.owners:
                objects_by_class[id(type(copied))].append(copied)
        for kind in filter(is_class, copies):
            objects = objects_by_class[id(kind)]
            if len(objects) >= sealed_objects.MANY_OBJECTS and sealed_objects.can_seal(kind):
                self.snapshot.seal(kind, objects)

    # Open numbers, and the built-ins that must not give them away.

    def is_stand_in(self, value: Any) -> bool:
        """Tell whether this is an open number."""
        return type(value) is OpenNumber

    def atom(self, value: Any) -> Any:
        """Give a `TwinRange` for a range, and any other atom as it is."""
        return with_twin_range(value)

    def owns(self, thing: object) -> bool:
        """Tell whether this is the twin's version of something real, as every `TwinRange` is."""
        return type(thing) is TwinRange or super().owns(thing)

    def original(self, copied: Any) -> Any:
        """Give the real object for something that the twin `owns`."""
        return copied.wrapped if type(copied) is TwinRange else super().original(copied)

    def substitutes(self) -> dict[Any, Any]:
        """Give versions of the built-ins that inspect an object, which answer as they would for the real one."""

        def twin_type(thing: Any, *bases_and_members: Any) -> Any:
            if bases_and_members:
                self.alarm.trip("it makes a class by calling type")
            # These give the type that they pass for as their `__class__`. For a tripwire, asking sets it off.
            is_disguised = issubclass(type(thing), (OpenNumber, Sealed)) or is_tripwire(thing)
            kind = thing.__class__ if is_disguised else type(thing)
            return twin_type if kind is type else kind  # In the twin, the name `type` means this function.

        def twin_isinstance(thing: Any, classes: Any) -> bool:
            if type(classes) is tuple:
                return any(twin_isinstance(thing, kind) for kind in classes)
            return isinstance(thing, type if classes is twin_type else classes)

        def twin_callable(thing: Any) -> bool:
            if is_tripwire(thing):
                trip(thing)
            return callable(thing)

        def twin_hash(thing: Any) -> int:
            if type(thing) in (tuple, frozenset):
                for part in thing:
                    twin_hash(part)
            # The default hash is an address, which differs between the copy and the original, and from run to run.
            hash_method: object = type(thing).__hash__
            if thing is not None and hash_method is object.__hash__:
                self.alarm.trip("it takes the hash of an object, which is its address")
            return hash(thing)

        return super().substitutes() | {
            type: twin_type,
            isinstance: twin_isinstance,
            callable: twin_callable,
            hash: twin_hash,
            range: TwinRange,
            getattr: self._checking_name(getattr),
            hasattr: self._checking_name(hasattr),
            setattr: self._checking_name(setattr),
        }

    def _checking_name(self, access: Callable[..., Any]) -> Callable[..., Any]:
        """Give a version of `getattr`, `hasattr` or `setattr` that checks the name, which bytecode does not show."""

        def checked(thing: Any, name: str, *rest: Any) -> Any:
            thing = made_real(thing)
            if bytecode.is_special(name):
                self.alarm.trip(f"it uses {name}, which is not on the list of what is known to be safe")
            if name in sealed_objects.SILENT_ATTRIBUTES:
                self.snapshot.distrust_objects()
            if access is not setattr and not hasattr(thing, name):
                # It may be missing only because it is scratch, and then the game reads it before setting it.
                for (_, scratch_name), title in self._kept.scratch.items():
                    if scratch_name == name:
                        self.alarm.trip(keeps_state(title))
            return access(thing, name, *rest)

        return checked

    # Counters, scratch variables and memos.

    def replacement(self, thing: Any) -> Any:
        """Give a write-only proxy for a container that is a counter or a log, and otherwise the usual substitute."""
        title = self._kept.counters.get((id(thing), None))
        if not title:
            substitute = super().replacement(thing)
            self._judge_part(thing, is_imitated=substitute is not None and substitute is not TwinRange)
            return substitute
        container = WriteOnlyContainer(thing, self.alarm, title, on_use=self._count_unseen_write)
        self._write_only.append(container)
        return container.proxy

    def hides(self, owner: Any, name: str) -> bool:
        """Tell whether a variable is scratch, or a memo that was unset at first."""
        title = self._kept.scratch.get((id(owner), name))
        if not title:
            return self._memos_at_first.get((id(owner), name)) is ABSENT
        if hasattr(type(owner), "__getattr__") and not isinstance(owner, type):  # Then reading it would not fail.
            self.alarm.trip(keeps_state(title))
        return True

    def held(self, owner: Any, name: str, value: Any) -> Any:
        """Give None for a memo that was None at first, a write-only number for a counter, and otherwise a copy."""
        place = id(owner), name
        if place in self._memos_at_first:
            return None
        # A dict inside an object of ours is our own cache, whose use need not be watched.
        if type(value) is dict and is_ours(type(owner)) and is_library_class(type(owner)):
            self._our_caches.add(id(value))
        if title := self._kept.counters.get(place):
            return WriteOnlyNumber(value, self.alarm, keeps_state(title))
        return super().held(owner, name, value)

    def held_items(self, container: Any) -> list[Any]:
        """Give the items that a memo had at first, and all the items of any other container."""
        items = super().held_items(container)
        count_at_first = self._memos_at_first.get((id(container), None))
        return items if count_at_first is None else items[:count_at_first]

    def container_type(self, original: Any) -> type:
        """Give a watching type for a memo, and no sealed one for a container that is written to unannounced."""
        kind = type(original)
        if (id(original), None) in self._memos_at_first and id(original) not in self._our_caches:
            return self.sealed_type(kind, watching_members(kind, self._missed, on_misuse=self._refuse_memo))
        if id(original) in self._traits.unsealed:
            return kind
        return super().container_type(original)

    def _count_unseen_write(self) -> None:
        """Count a use of a container that no snapshot sees, so that its turn of a loop is not taken for a redraw."""
        self.unseen_writes += 1

    def _refuse_memo(self, memo: Any) -> NoReturn:
        """Raise `Unsafe` for a memo that was used in a way that could show how full it is."""
        place = id(self.original(memo)), None
        self.alarm.trip(keeps_state(self._kept.memos.names[place]))
