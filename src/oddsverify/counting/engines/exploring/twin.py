"""The twin for `explore`. Its only stand-ins are wide draws, which are numbers."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from oddsverify.counting.engines.exploring.lazy import Lazy, made_real
from oddsverify.counting.engines.exploring.leftovers import Leftover, Leftovers, reads_leftover, write_only
from oddsverify.counting.engines.guard import bytecode
from oddsverify.counting.engines.guard.bytecode import Reading
from oddsverify.counting.engines.guard.snapshots import Sealed
from oddsverify.counting.engines.guard.tripwires import is_tripwire, trip
from oddsverify.counting.engines.guard.twin import Twin, is_object

# Those that touch no file and draw nothing. The user's functions that they hold or are given are the twin's.
_OUR_FUNCTIONS = {"cards", "exact", "format_number", "judge", "session", "solve"}
_OUR_PACKAGES = ("arithmetic", "counting", "wagers", "solver", "games")


@dataclass
class Findings:
    """What has been learnt of a function. Most of it changes how its twin is made, or its draws."""

    leftovers: Leftovers = field(default_factory=Leftovers)
    unsealed: set[int] = field(default_factory=set)  # The ids of large lists that it writes to through code in C.
    has_handlers: bool = False
    compares_identities: bool = False
    sees_through: str | None = None  # Why no draw may be a stand-in.


class ExploringTwin(Twin):
    def __init__(self, findings: Findings) -> None:
        self._findings, self._leftovers = findings, findings.leftovers
        super().__init__()

    def substitutes(self) -> dict[Any, Any]:
        def real_type(thing: Any, *rest: Any) -> Any:
            if rest:
                self.alarm.trip("it makes a class by calling type")
            kind = thing.__class__ if issubclass(type(thing), (Lazy, Sealed)) or is_tripwire(thing) else type(thing)
            return real_type if kind is type else kind

        def real_isinstance(thing: Any, classes: Any) -> bool:
            if type(classes) is tuple:
                return any(real_isinstance(thing, one) for one in classes)
            return isinstance(thing, type if classes is real_type else classes)

        def real_callable(thing: Any) -> bool:
            return trip(thing) if is_tripwire(thing) else callable(thing)

        by_name = {access: self._by_name(access) for access in (getattr, hasattr, setattr)}
        by_type: dict[Any, Any] = {type: real_type, isinstance: real_isinstance, callable: real_callable}
        return super().substitutes() | by_name | by_type

    def _by_name(self, access: Callable[..., Any]) -> Callable[..., Any]:
        def checked(thing: Any, name: str, *rest: Any) -> Any:
            thing = made_real(thing)
            if bytecode.is_special(name):
                self.alarm.trip(f"it uses {name}, which is not on the list of what is known to be safe")
            if access is not setattr and not hasattr(thing, name):
                for (_, hidden), title in self._leftovers.scratch.items():
                    if hidden == name:
                        self.alarm.trip(reads_leftover(title))
            return access(thing, name, *rest)

        return checked

    def admits(self, ours: Any) -> bool:
        if isinstance(ours, type):
            return ours.__module__.split(".")[1] in _OUR_PACKAGES
        return ours.__name__ in _OUR_FUNCTIONS

    def container_type(self, original: Any) -> type:
        return type(original) if id(original) in self._findings.unsealed else super().container_type(original)

    def hides(self, owner: Any, name: str) -> bool:
        title = self._leftovers.scratch.get((id(owner), name))
        if title and hasattr(type(owner), "__getattr__") and not isinstance(owner, type):
            self.alarm.trip(reads_leftover(title))
        return bool(title)

    def held(self, owner: Any, name: str, value: Any) -> Any:
        title = self._leftovers.counters.get((id(owner), name))
        return Leftover(value, self.alarm, reads_leftover(title)) if title else super().held(owner, name, value)

    def replacement(self, thing: Any) -> Any:
        title = self._leftovers.counters.get((id(thing), None))
        return write_only(thing, self.alarm, title) if title else super().replacement(thing)

    def objection(self, reading: Reading, variables: Mapping[str, Any]) -> str | None:
        if operators := reading.special & bytecode.OPERATORS:
            self._findings.sees_through = f"it calls {min(operators)} by name"
        if not all(path == ("True",) or is_object(path, variables) for path in reading.identities):
            self._findings.compares_identities = True
        self._findings.has_handlers |= reading.has_handlers
        return min(reading.special - bytecode.OPERATORS - bytecode.SELF_DESCRIPTION, default=None)
