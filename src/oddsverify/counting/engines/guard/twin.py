"""A private copy of a function and all that it can reach, for trial runs."""

import builtins
import gc
import logging
import operator
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from functools import cached_property, partial
from types import (
    BuiltinFunctionType,
    CellType,
    CodeType,
    FunctionType,
    MappingProxyType,
    MethodDescriptorType,
    MethodType,
    MethodWrapperType,
    ModuleType,
    WrapperDescriptorType,
)
from typing import Any, cast

import numpy as np

from oddsverify.counting.cards import Card
from oddsverify.counting.engines.guard import bytecode, classes, holders, known, substitutes
from oddsverify.counting.engines.guard.bytecode import Reading
from oddsverify.counting.engines.guard.caches import CacheTwin
from oddsverify.counting.engines.guard.scopes import Scope, module_twin
from oddsverify.counting.engines.guard.sets import SetOrders
from oddsverify.counting.engines.guard.snapshots import Change, Snapshot, sealed_type
from oddsverify.counting.engines.guard.tripwires import Alarm, Unsafe, is_tripwire, tripwire
from oddsverify.errors import short_repr

_VIEWS = {type(getattr({}, name)()): name for name in ("keys", "values", "items")}
_NUMBERS = known.ATOMS - {str, Card}  # No engine has a version of its own of these.


class _Unknown(Exception):
    """Something cannot be copied, so a tripwire takes its place. Any argument says what is wrong with it."""


class Twin:
    """`copy` gives the twin's version of any object. Each engine overrides the members marked as its choices.

    A trial run is sound if afterwards `alarm` has not tripped and `snapshot` shows no change.
    """

    def __init__(self) -> None:
        self.alarm = Alarm()
        self.written: list[Any] = []
        self.snapshot = Snapshot(self.written)
        self.has_handlers = False  # Whether any code copied so far can catch an error.
        self.unseen_writes = 0  # To what lasts for one run only, and lies where a snapshot does not look.
        self._caches: list[CacheTwin] = []
        self._set_orders = SetOrders(self.written)
        self._sealed = {base: self.sealed_type(base) for base in (list, dict, set, frozenset)}
        self._substitutes = {id(real): substitute for real, substitute in self.substitutes().items()}
        # Both by id. They hold on to both objects, so that neither id is used again.
        self._copies: dict[int, Any] = {}
        self._originals: dict[int, Any] = {}
        self._names: dict[int, str] = {}
        self._scopes: dict[int, Scope] = {}
        self._bound: set[tuple[int, str]] = set()
        # Objects refer to each other in circles, so each is made empty and filled later. Hashing comes last.
        self._unfilled: list[Callable[[], None]] = []
        self._unhashed: list[tuple[Any, list[Any]]] = []
        self._unwatched: list[Any] = []

    # The engine's choices.

    def substitutes(self) -> dict[Any, Any]:
        """Library functions, and what to use in place of each."""
        return substitutes.silenced()

    def replacement(self, thing: Any) -> Any:
        """What to use in place of this object, or None to go on as usual."""
        return self._substitutes.get(id(thing))

    def admits(self, ours: Any) -> bool:
        """Whether trial runs may use this class or function of oddsverify."""
        return False

    def atom(self, value: Any) -> Any:
        """The twin's version of a value that cannot change."""
        return value

    def code(self, code: CodeType) -> CodeType:
        return code

    def container_type(self, original: Any) -> type:
        """The type for the copy of a container that is of no subclass."""
        return self._sealed.get(type(original), type(original))

    def held_items(self, container: Any) -> list[Any]:
        """Those of a container's items that its copy gets."""
        return holders.items_of(container)

    def is_stand_in(self, value: Any) -> bool:
        return False

    def hides(self, owner: Any, name: str) -> bool:
        """Whether the copy of `owner` goes without this attribute or variable."""
        return False

    def held(self, owner: Any, name: str, value: Any) -> Any:
        """The twin's version of what `owner` holds under this name."""
        return self.part(value, name)

    def objection(self, reading: Reading, variables: Mapping[str, Any]) -> str | None:
        """What in some code could see through this engine's stand-ins."""
        if reading.special:
            return min(reading.special)
        if reading.matches_classes:
            return "a class pattern"
        return None if all(is_object(path, variables) for path in reading.identities) else "`is`"

    # What engines use.

    def copy(self, thing: Any, name: str = "it") -> Any:
        try:
            copied = self.part(thing, name)
            self._finish()
        except RecursionError:
            self.alarm.trip("the data that it reaches is nested too deeply")
        except Exception as error:  # Only a user's own __hash__ or __eq__ runs here.
            self.alarm.trip(f"what it reaches cannot be copied ({short_repr(error)})")
        return copied

    def image(self, result: Any) -> Any:
        """A real result as a trial run would have given it, with the twin's classes in place of the user's."""
        kind = type(result)
        if kind in known.ATOMS:
            return result
        if id(result) in self._copies:
            return self._copies[id(result)]
        if kind in (tuple, frozenset):
            return kind(map(self.image, result))
        if known.is_class(result) or not known.is_transparent(kind):
            return result
        items, base = list(map(self.image, holders.items_of(result))), holders.base_of(kind)
        if not known.is_library_class(kind):
            kind = self.copy(kind)
        image = base.__new__(kind, items) if base in (tuple, frozenset) else holders.empty_like(result, kind)
        if base in known.CONTAINERS:
            holders.put_items(image, items)
        for name, value in holders.attributes_of(result).items():
            holders.put_attribute(image, name, self.image(value))
        return image

    def sealed_type(self, base: type, members: dict[str, Any] | None = None) -> type:
        """A kind of container that says when it is written to."""
        in_order = self._set_orders.members(base) if base in (set, frozenset) else {}
        return sealed_type(base, self.written, in_order | (members or {}))

    def end_run(self) -> None:
        """Forget what lasts for one run only."""
        self.written.clear()
        for cache in self._caches:
            cache.end_run()

    def is_unchanged(self) -> bool:
        return not self.snapshot.changes()

    def owns(self, thing: Any) -> bool:
        return id(thing) in self._originals

    def original(self, copied: Any) -> Any:
        return self._originals[id(copied)]

    def describe(self, change: Change) -> str:
        """The user's name for what was changed."""
        owner = self._names.get(id(change.holder), "a table")
        if change.name in (None, holders.CONTENTS):
            return owner
        return str(change.name) if type(change.holder) is Scope else f"{owner}.{change.name}"

    def check_unchanged(self, thorough: bool = False) -> None:
        """Raise `Unsafe` unless every trial run so far was sound."""
        self.alarm.check()
        changed = [self._names.get(id(table), "a table") for table in self.written]
        changed += map(self.describe, self.snapshot.changes(thorough))
        if changed:
            raise Changed(f"it changes {changed[0]}, which outlives the call")

    # Copying.

    def _finish(self) -> None:
        while self._unfilled or self._unhashed:
            if self._unfilled:
                self._unfilled.pop()()
            else:
                holders.put_items(*self._unhashed.pop())
        for holder in self._unwatched:
            self.snapshot.add(holder)
        self._unwatched.clear()

    def _remember(self, original: Any, copied: Any, name: str) -> Any:
        self._copies[id(original)], self._originals[id(copied)] = copied, original
        self._names.setdefault(id(copied), name)
        return copied

    def part(self, thing: Any, name: str) -> Any:
        """Like `copy`, while a copy is being made: what it gives may not be filled in yet."""
        if type(thing) in known.ATOMS:
            return self.atom(thing)
        if id(thing) in self._copies:
            return self._copies[id(thing)]
        try:
            copied = self._make(thing, name)
        except _Unknown as unknown:
            copied = tripwire(thing, self.alarm, str(unknown) or _unknown(thing, name))
        # A tuple that lies on a circle has been copied meanwhile.
        return self._copies[id(thing)] if id(thing) in self._copies else self._remember(thing, copied, name)

    def _make(self, thing: Any, name: str) -> Any:
        kind = type(thing)
        if (replacement := self.replacement(thing)) is not None:
            return replacement
        if known.is_shared(thing):
            if id(thing) in known.HEAP_FUNCTIONS:
                self.snapshot.distrust_lists()
            return thing
        if known.is_class(thing):
            return self._class(thing)
        if kind is FunctionType:
            return self._function(thing, name)
        if kind is ModuleType:
            scope = self._scope(vars(thing))
            return module_twin(thing, scope, partial(self._bind_now, vars(thing)), self.alarm)
        if kind in (MethodType, BuiltinFunctionType, MethodWrapperType, MethodDescriptorType, WrapperDescriptorType):
            return self._method(thing, name)
        if kind is known.CACHED:
            self._caches.append(cache := CacheTwin(thing, self.part(thing.__wrapped__, name), self))
            return cache
        if known.is_transparent(kind):
            return self._object(thing, name)
        return self._wrapper(thing, name)

    def _wrapper(self, thing: Any, name: str) -> Any:
        """Library objects that are made again from their parts."""
        kind, copy = type(thing), partial(self.part, name=name)
        if kind is partial:
            keywords = {key: copy(value) for key, value in thing.keywords.items()}
            return partial(copy(thing.func), *map(copy, thing.args), **keywords)
        if kind in (staticmethod, classmethod):
            return kind(copy(thing.__func__))
        if kind is property:
            return property(copy(thing.fget), copy(thing.fset), copy(thing.fdel), "")
        if kind is cached_property:
            remade = cached_property(copy(thing.func))
            remade.attrname = thing.attrname
            return remade
        if kind in (operator.itemgetter, operator.attrgetter):
            return kind(*map(copy, thing.__reduce__()[1]))
        if kind is MappingProxyType or kind in _VIEWS:
            behind = copy(gc.get_referents(thing)[0])
            return MappingProxyType(behind) if kind is MappingProxyType else getattr(behind, _VIEWS[kind])()
        if kind is np.ndarray and not thing.dtype.hasobject:
            self._unwatched.append(array := thing.copy(order="K"))
            return array
        if kind in substitutes.LOCKS:
            return nullcontext()  # A trial has the twin to itself.
        if kind in (logging.Logger, logging.RootLogger):
            return substitutes.SilentLogger(thing)
        raise _Unknown

    def _method(self, method: Any, name: str) -> Any:
        if type(method) is MethodType:
            owner = self.part(method.__self__, name)
            if is_tripwire(owner):
                raise _Unknown
            is_inherited = type(method.__func__) is FunctionType and known.is_library_function(method.__func__)
            # A library's method, bound to an object that is admitted, is no more than that object offers anyway.
            is_offered = is_inherited and _offers(method.__self__, method.__func__)
            return MethodType(method.__func__ if is_offered else self.part(method.__func__, name), owner)
        is_bound = hasattr(method, "__self__")
        owner = method.__self__ if is_bound else method.__objclass__
        if owner is None or type(owner) is ModuleType or is_tripwire(copied := self.part(owner, name)):
            raise _Unknown
        if bytecode.is_special(method.__name__) and self.objection(Reading(special={method.__name__}), {}):
            raise _Unknown
        return getattr(copied, method.__name__) if is_bound else method

    def _class(self, kind: type) -> Any:
        if known.is_library_class(kind):
            if known.is_ours(kind) and self.admits(kind):
                return kind
            raise _Unknown
        if not classes.can_copy(kind):
            raise _Unknown
        bases = tuple(self._base(base) for base in kind.__bases__)
        if id(kind) in self._copies:  # A base class holds it.
            return self._copies[id(kind)]
        copied = self._remember(kind, classes.empty_class(kind, bases), kind.__name__)
        for name, member in classes.members_of(kind).items():
            if not self.hides(kind, name):
                held = member if classes.is_helper(member) else self.held(kind, name, member)
                holders.put_attribute(copied, name, held)
        self._unwatched.append(copied)
        return copied

    def _base(self, kind: type) -> type:
        """The class for a copy that is of this class, or derives from it."""
        if known.is_library_class(kind) and not known.is_ours(kind):
            return kind
        copied: type = self.part(kind, kind.__name__)
        if is_tripwire(copied):
            raise _Unknown
        return copied

    def _object(self, thing: Any, name: str) -> Any:
        original_kind, base = type(thing), holders.base_of(type(thing))
        is_bare = original_kind is base and base not in known.ATOMS
        kind = self.container_type(thing) if is_bare else self._base(original_kind)
        if id(thing) in self._copies:  # Its class holds it, as an enum does.
            return self._copies[id(thing)]
        items = self._items(thing, name) if base in (tuple, frozenset) else []
        while base is frozenset and self._unfilled and not known.ATOMS.issuperset(map(type, items)):
            self._unfilled.pop()()  # Its items are hashed now, so their methods must be ready.
        if id(thing) in self._copies:  # One of its items holds it.
            return self._copies[id(thing)]
        copied = base.__new__(kind, items) if base in (tuple, frozenset) else holders.empty_like(thing, kind)
        self._remember(thing, copied, name)
        for attribute, value in holders.attributes_of(thing).items():
            if not self.hides(thing, attribute):
                holders.put_attribute(copied, attribute, self.held(thing, attribute, value))
        if base in known.CONTAINERS:
            items = self._items(thing, name)
            if issubclass(base, (dict, set)):
                self._unhashed.append((copied, items))
            else:
                holders.put_items(copied, items)
        if base in (set, frozenset):
            self._set_orders.keep(copied, thing, items)
        if not (is_bare and base in known.VALUES):
            self._unwatched.append(copied)
        return copied

    def _items(self, container: Any, name: str) -> list[Any]:
        items = self.held_items(container)
        if _NUMBERS.issuperset(map(type, items)):
            return items
        return [self.part(item, name) for item in items]

    def _function(self, function: FunctionType, name: str) -> Any:
        variables, code = function.__globals__, function.__code__
        module = str(variables.get("__name__"))
        if known.is_ours(function) and self.admits(function):
            return function
        if classes.is_generated(function):
            scope = {"__builtins__": builtins, "__name__": "dataclasses"}
        elif code is substitutes.CONTEXT_MANAGER:
            return contextmanager(self.part(vars(function)["__wrapped__"], name))
        elif known.is_library_function(function) and not module.startswith("oddsverify.games."):
            raise _Unknown
        else:
            reading = bytecode.read(code)
            if culprit := self.objection(reading, variables):
                raise _Unknown(f"{code.co_name} uses {culprit}")
            self.has_handlers |= reading.has_handlers
            scope, code = vars(self._scope(variables)), self.code(code)
            self._unfilled.append(partial(self._bind_globals, function, reading))
        cells = tuple(map(self._cell, function.__closure__ or (), code.co_freevars))
        copied = FunctionType(code, scope, function.__name__, None, cells)
        copied.__qualname__, copied.__doc__ = function.__qualname__, function.__doc__
        self._unfilled.append(partial(self._fill_function, function, copied))
        return self._remember(function, copied, function.__name__)

    def _fill_function(self, function: FunctionType, copied: FunctionType) -> None:
        name = f"a default of {function.__name__}"
        copied.__defaults__ = function.__defaults__ and tuple(self.part(one, name) for one in function.__defaults__)
        copied.__kwdefaults__ = {key: self.part(one, key) for key, one in (function.__kwdefaults__ or {}).items()}
        self._fill_attributes(function, copied)

    def _fill_attributes(self, original: Any, copied: Any) -> None:
        for name, value in holders.attributes_of(original).items():
            if not self.hides(original, name):
                held = self.held(original, name, value)
                if name == holders.CONTENTS and id(held) in self._names:
                    self._names[id(held)] = self._names[id(copied)]
                holders.put_attribute(copied, name, held)
        self._unwatched.append(copied)

    def _cell(self, cell: CellType, name: str) -> CellType:
        if id(cell) not in self._copies:
            self._unfilled.append(partial(self._fill_attributes, cell, self._remember(cell, CellType(), name)))
        copied: CellType = self._copies[id(cell)]
        return copied

    def _scope(self, variables: Mapping[str, Any]) -> Scope:
        if id(variables) not in self._scopes:
            scope = self._scopes[id(variables)] = Scope(variables)
            self._originals[id(scope)] = variables
            self.snapshot.add(scope)
        return self._scopes[id(variables)]

    def _bind(self, variables: Mapping[str, Any], name: str) -> None:
        if name in variables and (id(variables), name) not in self._bound and not self.hides(variables, name):
            self._bound.add((id(variables), name))
            self.snapshot.add_variable(self._scope(variables), name, self.held(variables, name, variables[name]))

    def _bind_now(self, variables: Mapping[str, Any], name: str) -> None:
        self._bind(variables, name)
        self._finish()

    def _bind_globals(self, function: FunctionType, reading: Reading) -> None:
        variables = function.__globals__
        real_builtins = cast(Any, function).__builtins__  # mypy's cache loses this member.
        our_builtins = vars(self._scope(variables))["__builtins__"]
        our_builtins |= {"__build_class__": builtins.__build_class__, "__import__": self._import}
        for name in reading.globals & real_builtins.keys() - variables.keys():
            our_builtins[name] = self.part(real_builtins[name], name)
        for name in sorted(reading.globals):
            self._bind(variables, name)

    def _import(self, *arguments: Any) -> Any:
        return self.copy(builtins.__import__(*arguments))


class Changed(Unsafe):
    """A trial run left a trace."""


def is_object(path: tuple[str, ...], variables: Mapping[str, Any]) -> bool:
    """Whether a dotted global name stands for a class, a function, an enum's member or the like, but no value."""
    thing = variables.get(path[0], vars(builtins).get(path[0])) if path else None
    for name in path[1:]:
        if not (type(thing) is ModuleType or known.is_class(thing)):
            return False
        thing = getattr(thing, name, None)
    return type(thing) not in known.ATOMS


def _offers(owner: Any, function: Any) -> bool:
    kind = owner if known.is_class(owner) else type(owner)
    members = (member for base in kind.__mro__ for member in vars(base).values())
    return any(getattr(member, "__func__", member) is function for member in members)


def _unknown(thing: Any, name: str) -> str:
    if issubclass(type(thing), Iterator):
        return f"it uses {name}, an iterator, which keeps state"
    if known.is_class(thing) or type(thing) in (FunctionType, BuiltinFunctionType, MethodType):
        module = getattr(thing, "__module__", None)
        what = thing.__qualname__ if module in (None, "builtins") else f"{module}.{thing.__qualname__}"
    else:
        what = f"{name}, a {type(thing).__name__}"
    return f"it uses {what}, which is not on the list of what is known to be safe"
