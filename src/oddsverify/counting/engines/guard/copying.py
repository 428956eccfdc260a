"""Making a twin's copy of each kind of object, as the twin's engine chooses.

Objects refer to each other in circles, so a copy is registered while it is still empty, and is filled afterwards.
For the same reason, copying one part of an object may copy the object itself, which is why the code here asks again
and again whether a copy exists by now.

An *atom* is a value that cannot change and holds nothing else, such as a number. A *scope* is the twin's copy of a
module's variables. The *snapshot* records what each copy holds, so that a run's writes can be found. The engine's
choices are the methods of the twin that are called here, such as `hides`, `held` and `replacement`.
"""

import builtins
from collections.abc import Callable
from contextlib import contextmanager
from functools import partial
from types import CellType, FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np

from oddsverify.counting.cards import Card
from oddsverify.counting.engines.guard import bytecode, classes, holders, known, substitutes, wrappers
from oddsverify.counting.engines.guard.bytecode import CodeFacts
from oddsverify.counting.engines.guard.caches import CacheTwin
from oddsverify.counting.engines.guard.scopes import Scopes
from oddsverify.counting.engines.guard.tripwires import Unlisted, is_tripwire, tripwire, why_unlisted
from oddsverify.counting.engines.guard.twin_base import TwinBase
from oddsverify.counting.libraries import is_class, is_library_class, is_library_function, is_ours

_PLAIN_ATOMS = known.ATOMS - {str, Card, range}  # No engine has a version of its own of these.


class Copier:
    """Makes the copies for one twin. Each private method raises `Unlisted` for what must become a tripwire."""

    def __init__(self, twin: TwinBase) -> None:
        self.caches: list[CacheTwin] = []
        self._twin = twin
        self._register = twin.register
        self._copies = twin.register.copies
        self._scopes = Scopes(twin)
        # The work that `finish` has still to do, in this order.
        self._fillers: list[Callable[[], None]] = []
        self._unhashed: list[tuple[Any, list[Any]]] = []  # Each dict or set, with the items that it is to get.
        self._not_in_snapshot: list[Any] = []

    def part(self, thing: Any, name: str) -> Any:
        """Give the twin's version of an object, which messages call `name`. It may be empty until `finish`."""
        if type(thing) in known.ATOMS:
            return self._twin.atom(thing)
        if id(thing) in self._copies:
            return self._copies[id(thing)]
        try:
            copied = self._copy_by_kind(thing, name)
        except Unlisted as unlisted:
            copied = tripwire(thing, self._twin.alarm, str(unlisted) or why_unlisted(thing, name))
        if id(thing) not in self._copies:  # A tuple that lies on a circle has been copied meanwhile.
            self._register.add(thing, copied, name)
        return self._copies[id(thing)]

    def finish(self) -> None:
        """Fill in every copy that has been begun, and add it to the twin's snapshot."""
        while self._fillers or self._unhashed:
            if self._fillers:
                self._run_next_filler()
            else:  # Hashing comes last, since a key's `__hash__` may need anything else.
                container, items = self._unhashed.pop()
                holders.put_items(container, items)
        self._twin.before_snapshot(self._not_in_snapshot)
        for holder in self._not_in_snapshot:
            self._twin.snapshot.add(holder)
        self._not_in_snapshot.clear()

    def _run_next_filler(self) -> None:
        """Fill in the function, scope or cell that was begun last. That may begin others."""
        fill = self._fillers.pop()
        fill()

    def _copy_by_kind(self, thing: Any, name: str) -> Any:
        """Give the engine's replacement for an object, or the object itself if it is safe, or else a copy."""
        kind = type(thing)
        replacement = self._twin.replacement(thing)
        if replacement is not None:
            return replacement
        if known.is_shared(thing):
            # heapq writes to a list without calling its methods, so the list cannot report the write itself.
            if id(thing) in known.HEAP_FUNCTIONS:
                self._twin.snapshot.distrust_lists()
            return thing
        if is_class(thing):
            return self._copy_class(thing)
        if kind is FunctionType:
            return self._copy_function(thing, name)
        if kind is ModuleType:
            return self._scopes.copy_module(thing)
        if kind is MethodType:
            return self._copy_method(thing, name)
        if kind in wrappers.BUILTIN_METHODS:
            return self._copy_builtin_method(thing, name)
        if kind is known.CACHED_FUNCTION:
            cache = CacheTwin(thing, self.part(thing.__wrapped__, name), self._twin)
            self.caches.append(cache)
            return cache
        if known.is_transparent(kind):
            return self._copy_object(thing, name)
        # An array of objects is left to become a tripwire, since its copy would share those objects.
        if kind is np.ndarray and not thing.dtype.hasobject:
            array = thing.copy(order="K")
            self._not_in_snapshot.append(array)
            return array
        return wrappers.remade(thing, partial(self.part, name=name))

    def _usable_part(self, thing: Any, name: str) -> Any:
        """Give the twin's version of an object without which another is of no use, so that no tripwire will do."""
        copied = self.part(thing, name)
        if is_tripwire(copied):
            raise Unlisted
        return copied

    # Methods.

    def _copy_method(self, method: MethodType, name: str) -> MethodType:
        """Copy a bound method that is written in Python."""
        owner = self._usable_part(method.__self__, name)
        function = method.__func__
        is_from_library = type(function) is FunctionType and is_library_function(function)
        # A library's method, bound to an object that is admitted, is no more than that object offers anyway.
        if is_from_library and wrappers.is_method_of(method.__self__, function):
            return MethodType(function, owner)
        return MethodType(self.part(function, name), owner)

    def _copy_builtin_method(self, method: Any, name: str) -> Any:
        """Copy a method that is written in C, whether it is bound, as `PAYS.get` is, or not, as `str.lower` is."""
        is_bound = hasattr(method, "__self__")
        owner = method.__self__ if is_bound else method.__objclass__
        if owner is None or type(owner) is ModuleType:  # It is a plain function, and is not on the list.
            raise Unlisted
        copied_owner = self._usable_part(owner, name)
        # Holding `(5).__lt__` is as bad as naming it in the code.
        if bytecode.is_special(method.__name__):
            as_if_named = CodeFacts(special={method.__name__})
            if self._twin.objection(as_if_named, variables={}):
                raise Unlisted
        return getattr(copied_owner, method.__name__) if is_bound else method

    # Classes and their objects.

    def _copy_class(self, kind: type) -> Any:
        """Copy a user's class. A class of ours is shared if the engine admits it."""
        if is_library_class(kind):
            if is_ours(kind) and self._twin.admits(kind):
                return kind
            raise Unlisted
        if not classes.can_copy(kind):
            raise Unlisted
        bases = tuple(self._class_for_copy(base) for base in kind.__bases__)
        if id(kind) in self._copies:  # A base class holds it.
            return self._copies[id(kind)]
        copied = classes.empty_class(kind, bases)
        self._register.add(kind, copied, kind.__name__)
        for name, member in classes.members_of(kind).items():
            if not self._twin.hides(kind, name):
                held = member if classes.is_helper(member) else self._twin.held(kind, name, member)
                holders.put_attribute(copied, name, held)
        self._not_in_snapshot.append(copied)
        return copied

    def _class_for_copy(self, kind: type) -> Any:
        """Give the class to use in copying an object of this class, or a class that derives from it.

        Another library's class, such as `dict` or `Enum`, serves as it is. Raises `Unlisted` if a user's class cannot
        be copied, or one of ours is not admitted.
        """
        if is_library_class(kind) and not is_ours(kind):
            return kind
        return self._usable_part(kind, kind.__name__)

    def _copy_object(self, thing: Any, name: str) -> Any:
        """Copy an object that is nothing but its attributes and its items.

        A plain built-in container gets the type that the engine chooses, which can report writes. A dict or a set gets
        its items only in `finish`, when its keys are complete enough to hash.
        """
        base = holders.base_of(type(thing))
        is_plain_builtin = type(thing) is base and base not in known.ATOMS
        kind = self._twin.container_type(thing) if is_plain_builtin else self._class_for_copy(type(thing))
        if id(thing) in self._copies:  # Its class holds it, as an enum does.
            return self._copies[id(thing)]

        items = []
        if base in (tuple, frozenset):  # These cannot be filled later.
            items = self._copy_items(thing, name)
            if base is frozenset:
                self._prepare_to_hash(items)
            if id(thing) in self._copies:  # One of its items holds it.
                return self._copies[id(thing)]
            copied = base.__new__(kind, items)
        else:
            copied = holders.empty_like(thing, kind)
        self._register.add(thing, copied, name)

        for attribute, value in holders.attributes_of(thing).items():
            if not self._twin.hides(thing, attribute):
                holders.put_attribute(copied, attribute, self._twin.held(thing, attribute, value))
        if base in known.CONTAINERS:
            items = self._copy_items(thing, name)
            if issubclass(base, (dict, set)):
                self._unhashed.append((copied, items))
            else:
                holders.put_items(copied, items)
        if base in (set, frozenset):
            self._twin.set_orders.keep(copied, thing, items)
        cannot_change = is_plain_builtin and base in known.VALUES
        if not cannot_change:
            self._not_in_snapshot.append(copied)
        return copied

    def _copy_items(self, container: Any, name: str) -> list[Any]:
        """Give the twin's version of each item of a container. A dict's items are its keys and values by turns."""
        items = self._twin.held_items(container)
        if _PLAIN_ATOMS.issuperset(map(type, items)):  # This saves a call for each entry of a long table.
            return items
        return [self.part(item, name) for item in items]

    def _prepare_to_hash(self, items: list[Any]) -> None:
        """Fill in the copies made so far if these items may be hashed by a method of the user's."""
        if not known.ATOMS.issuperset(map(type, items)):
            while self._fillers:
                self._run_next_filler()

    # Functions.

    def _copy_function(self, function: FunctionType, name: str) -> Any:
        """Copy a function, so that its globals, its closure and its defaults are the twin's.

        One of ours is shared if the engine admits it. Raises `Unlisted` for a library's function, and for code that
        could see through the engine's stand-ins. The code of a built-in game is copied like a user's.
        """
        variables = function.__globals__
        code = function.__code__
        if is_ours(function) and self._twin.admits(function):
            return function
        is_of_built_in_game = str(variables.get("__name__")).startswith("oddsverify.games.")
        if classes.is_generated(function):
            # A method that `dataclasses` wrote needs no module: the user's defaults are in its closure.
            copied_variables = {"__builtins__": builtins, "__name__": "dataclasses"}
        elif code is substitutes.CONTEXT_MANAGER:
            # This is contextlib's wrapper, which is made anew round a copy of the user's generator function.
            return contextmanager(self.part(vars(function)["__wrapped__"], name))
        elif is_library_function(function) and not is_of_built_in_game:
            raise Unlisted
        else:
            reading = bytecode.read(code)
            if objection := self._twin.objection(reading, variables):
                raise Unlisted(f"{code.co_name} uses {objection}")
            self._twin.has_handlers |= reading.has_handlers
            copied_variables = vars(self._scopes.scope_for(variables))
            code = self._twin.code(code)
            self._fillers.append(partial(self._scopes.bind_globals, function, reading))
        cells = tuple(map(self._copy_cell, function.__closure__ or (), code.co_freevars))
        copied = FunctionType(code, copied_variables, function.__name__, closure=cells)
        copied.__qualname__ = function.__qualname__
        copied.__doc__ = function.__doc__
        self._fillers.append(partial(self._fill_function, function, copied))
        self._register.add(function, copied, function.__name__)
        return copied

    def _copy_cell(self, cell: CellType, name: str) -> Any:
        """Copy a variable of a closure. Functions that share the cell share its copy."""
        if id(cell) not in self._copies:
            copied = CellType()
            self._register.add(cell, copied, name)
            self._fillers.append(partial(self._fill_attributes, cell, copied))
        return self._copies[id(cell)]

    def _fill_function(self, function: FunctionType, copied: FunctionType) -> None:
        """Give the copy of a function its defaults and its attributes."""
        if function.__defaults__:
            name = f"a default of {function.__name__}"
            copied.__defaults__ = tuple(self.part(default, name) for default in function.__defaults__)
        keyword_defaults = function.__kwdefaults__ or {}
        copied.__kwdefaults__ = {keyword: self.part(default, keyword) for keyword, default in keyword_defaults.items()}
        self._fill_attributes(function, copied)

    def _fill_attributes(self, original: Any, copied: Any) -> None:
        """Give the copy of a function or of a cell what the original holds."""
        names = self._register.names
        for name, value in holders.attributes_of(original).items():
            if self._twin.hides(original, name):
                continue
            held = self._twin.held(original, name, value)
            if name == holders.CONTENTS and id(held) in names:  # The user knows it by the name of the variable.
                names[id(held)] = names[id(copied)]
            holders.put_attribute(copied, name, held)
        self._not_in_snapshot.append(copied)
