"""The state of a twin, and the choices that an engine makes about how it is copied.

The code that makes copies is written against `TwinBase`, and `Twin` joins the two.

The *alarm* remembers that a run has met a tripwire, and the *snapshot* records what each copy held when it was made. A
*sealed* container reports each write to it, so that it need not be compared with the snapshot after every run.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from types import CodeType
from typing import Any

from oddsverify.counting.engines.guard import holders, substitutes
from oddsverify.counting.engines.guard.bytecode import CodeFacts, names_an_object
from oddsverify.counting.engines.guard.sets import SetOrders
from oddsverify.counting.engines.guard.snapshots import Snapshot, sealed_type
from oddsverify.counting.engines.guard.tripwires import Alarm


class CopyRegister:
    """Records which copy belongs to which of the user's objects.

    The tables are keyed by id. Between them they hold on to both objects, so that neither id is used again.
    """

    def __init__(self) -> None:
        self.copies: dict[int, Any] = {}  # By the id of the original.
        self.originals: dict[int, Any] = {}  # By the id of the copy.
        self.names: dict[int, str] = {}  # By the id of the copy: what a message calls it.

    def add(self, original: object, copied: object, name: str) -> None:
        """Record a copy. One that is reached under several names keeps the first."""
        self.copies[id(original)] = copied
        self.originals[id(copied)] = original
        self.names.setdefault(id(copied), name)

    def name_of(self, copied: object) -> str:
        """Give what a message calls this copy."""
        return self.names.get(id(copied), "a table")


class TwinBase(ABC):
    """What the parts of a twin share: its alarm, its snapshot, its register of copies and its engine's choices."""

    def __init__(self) -> None:
        self.alarm = Alarm()
        self.register = CopyRegister()
        self.written: list[Any] = []  # A sealed container adds itself each time that a run writes to it.
        self.snapshot = Snapshot(self.written)
        self.set_orders = SetOrders(self.written)
        self.has_handlers = False  # Whether any code copied so far can catch an error.
        self.unseen_writes = 0  # The writes to what lasts for one run only, and lies where no snapshot looks.
        self._sealed_types = {base: self.sealed_type(base) for base in (list, dict, set, frozenset)}
        self._substitutes = {id(real): substitute for real, substitute in self.substitutes().items()}

    def sealed_type(self, base: type, members: dict[str, Any] | None = None) -> type:
        """Make a kind of `base` container, with these extra members, that tells this twin when it is written to."""
        ordering = self.set_orders.members(base) if base in (set, frozenset) else {}
        return sealed_type(base, self.written, ordering | (members or {}))

    def is_unchanged(self) -> bool:
        """Tell whether every copy is as it was made."""
        return not self.snapshot.changes()

    def owns(self, thing: object) -> bool:
        """Tell whether this is the twin's version of one of the user's objects, and not something that a run made."""
        return id(thing) in self.register.originals

    def original(self, copied: Any) -> Any:
        """Give the user's object for something that the twin `owns`."""
        return self.register.originals[id(copied)]

    # Copying. A module or a cache that has been copied goes on to copy more, as a run reaches it.

    @abstractmethod
    def copy(self, thing: Any, name: str = "it") -> Any:
        """Give the twin's version of any object, which messages call `name`. Raises `Unsafe` if none can be made."""

    @abstractmethod
    def copy_part(self, thing: Any, name: str) -> Any:
        """Give the twin's version of an object while another is being copied. It may be empty till `finish_copies`."""

    @abstractmethod
    def finish_copies(self) -> None:
        """Fill in all that `copy_part` has begun, and add it to the snapshot."""

    @abstractmethod
    def image(self, result: Any) -> Any:
        """Give a real result as a trial run would have given it, with the twin's classes in place of the user's."""

    # The engine's choices. Each engine overrides those that it needs.

    def substitutes(self) -> dict[Any, Any]:
        """Give some library functions, each with what the twin uses in its place."""
        return substitutes.silenced()

    def replacement(self, thing: Any) -> Any:
        """Give what the twin uses in place of this object, or None to have it shared or copied as usual."""
        return self._substitutes.get(id(thing))

    def admits(self, ours: Any) -> bool:
        """Tell whether trial runs may use this class or function of oddsverify."""
        return False

    def atom(self, value: Any) -> Any:
        """Give the twin's version of a value that cannot change, such as a number or a text."""
        return value

    def code(self, code: CodeType) -> CodeType:
        """Give the code for the copy of one of the user's functions."""
        return code

    def container_type(self, original: Any) -> type:
        """Give the type for the copy of an object whose class is a built-in container, and no subclass of one."""
        return self._sealed_types.get(type(original), type(original))

    def held_items(self, container: Any) -> list[Any]:
        """Give those of a container's items that its copy gets."""
        return holders.items_of(container)

    def before_snapshot(self, copies: list[Any]) -> None:  # noqa: B027
        """Take a last look at some finished copies, which are about to be added to the snapshot."""

    def is_stand_in(self, value: Any) -> bool:
        """Tell whether this is one of the engine's stand-ins for a real value."""
        return False

    def hides(self, owner: Any, name: str) -> bool:
        """Tell whether the copy of `owner` goes without this attribute or variable."""
        return False

    def held(self, owner: Any, name: str, value: Any) -> Any:
        """Give the twin's version of the `value` that `owner` holds under this name."""
        return self.copy_part(value, name)

    def objection(self, reading: CodeFacts, variables: Mapping[str, Any]) -> str | None:
        """Name what in some code could see through this engine's stand-ins, or give None if nothing could.

        A special attribute such as `__class__`, a class pattern, and `is` against a number or a text all judge a
        stand-in without asking it. `variables` are the code's globals. A function that is objected to becomes a
        tripwire.
        """
        if reading.special:
            return min(reading.special)
        if reading.matches_classes:
            return "a class pattern"
        if not all(names_an_object(operand, variables) for operand in reading.identities):
            return "`is`"
        return None
