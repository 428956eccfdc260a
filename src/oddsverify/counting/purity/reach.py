"""Listing the code, the variables and the random generators that a function can get to, without calling it.

The search starts at the function, and follows the globals, closures and defaults that its code names. Of a module, a
class or an object, it follows only those attributes that some code met so far mentions. So a game's `rng` is not
within reach of its method `pays`, unless that method, or one that it names, mentions `rng`.

A *word* is a global's name, an attribute's name or a constant text in that code. Each thing is visited with the *name*
by which the code gets to it, so that `Flow` can later tell whether it may sway the result. What is used without being
named, such as the function itself, is given the name `RESULT`, which always sways.
"""

import gc
import operator
import queue
import re
import sys
import threading
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Set
from contextlib import suppress
from functools import cached_property, lru_cache, partial, partialmethod
from importlib import import_module
from itertools import filterfalse, islice
from types import (
    BuiltinFunctionType,
    CodeType,
    FunctionType,
    MappingProxyType,
    MemberDescriptorType,
    MethodType,
    MethodWrapperType,
    ModuleType,
    SimpleNamespace,
)
from typing import Any, NamedTuple

import numpy as np

from oddsverify.counting.libraries import is_class, is_library, is_library_class, is_library_function, is_ours
from oddsverify.counting.purity import sources
from oddsverify.counting.purity.contents import (
    ATOMIC_TYPES,
    CACHED_FUNCTION_TYPE,
    CONTAINER_BASES,
    DEEPEST_TABLE,
    MOST_ITEMS,
    PLAIN_CONTAINER_TYPES,
    cache_contents,
    cell_value,
    first_items,
    hold_only_data,
    parts_of,
    slot_value,
)
from oddsverify.counting.purity.flow import RESULT
from oddsverify.counting.purity.outlines import Outline, outline_of
from oddsverify.counting.purity.statements import CHANGING_METHODS, CONSTRUCTORS, Name, variable_name

# Of many objects with an attribute of one name, only so many are watched, since each is looked at after every call.
MOST_NAMESAKES = 16
# From each level of tables within a table, so many items are followed. More would slow the check of a large pay table.
_MOST_NESTED_ITEMS = 4 * MOST_ITEMS
_WRAPPERS = (partial, partialmethod, property, cached_property, staticmethod, classmethod, MappingProxyType)

Namespace = Mapping[str, Any]  # The attributes of a module, a class or an object.


class Binding(NamedTuple):
    """Something that outlives a call: its `name` in the code, and how to `read` its present value."""

    name: Name
    read: Callable[[], Any]


class Reach:
    """All that a `function` can get to by the names in its code, short of the insides of libraries.

    `given` are values that will be passed to the function. A clock or a draw is *hidden* if compiled code calls it,
    so that no observer can see the call.
    """

    def __init__(self, function: object, given: Iterable[Any] = ()) -> None:
        self.given = list(islice(given, MOST_ITEMS))
        self.codes: set[CodeType] = set()
        self.function_names: set[tuple[CodeType, Name]] = set()  # Each name under which a function was found.
        self.bindings: list[Binding] = []
        self.consumables: list[Binding] = []  # Objects that change whenever they are used, such as iterators.
        self.generators: dict[int, Any] = {}  # Random generators, by their ids.
        self.clocks: set[Name] = set()  # The names under which a clock was found.
        self.hidden_clocks: set[Name] = set()
        self.has_hidden_draws = False
        self.may_draw = False  # Whether a generator, or a call such as `randint`, is within reach.
        self.may_write = False  # Whether any of the code may change more than its own local variables.
        self.may_count = False  # Whether any of it may pass a function to a method of ours, such as `map`.
        self._words: set[str] = set()  # The names and the constant texts in all the code met so far.
        self._namespaces: list[Namespace] = []
        self._user_namespaces: list[Namespace] = []  # Those in which a computed name may be looked up.
        self._name_computers: list[Outline] = []  # The code that looks things up by names that it computes.
        self._class_attributes: set[str] = set()  # The names of all members of the user's classes met so far.
        self._library_clocks: set[str] = set()  # Such as `now` of the timestamps of pandas.
        self._visited: dict[tuple[int, Name], object] = {}  # It holds each object, so that no id is used twice.
        self._waiting: list[tuple[Any, Name]] = []

        self._follow_items(self.given, RESULT)
        self._follow([function], RESULT)
        while self._waiting:
            self._visit_all_waiting()
            # These two rest on all the words met so far, and may lead to more.
            self._follow_numpy_random()
            self._follow_computed_names()
        self._note_compiled_clocks()

    @property
    def may_be_impure(self) -> bool:
        """Whether the function may draw, read a clock, write to something or use something up, and so needs a watch."""
        return bool(self.may_draw or self.may_write or self.clocks or self.hidden_clocks or self.consumables)

    @property
    def may_seed(self) -> bool:
        """Whether the code mentions a way to seed a generator."""
        return not self._words.isdisjoint({"seed", "set_state", "setstate", "state"})

    def unset_attributes(self, names: Set[Name]) -> list[Binding]:
        """Return the attributes that a call would create by assigning to one of these names, as in `rule.calls = 1`."""
        attributes = {word for word in self._words if word in names}
        if self._words.isdisjoint({"getattr", "hasattr", "AttributeError"}):
            # The code cannot ask whether an attribute is set, so it can read only one that a class gives a value.
            attributes &= self._class_attributes
        return [
            Binding(attribute, partial(namespace.get, attribute))
            for namespace in self._namespaces
            for attribute in attributes - namespace.keys()
        ]

    def _follow(self, things: Iterable[Any], name: Name) -> None:
        """Put some things in line for a visit. `name` is the one by which the code gets to them."""
        self._waiting += [(thing, name) for thing in things]

    def _bind(self, name: Name, read: Callable[[], Any]) -> None:
        """Record a variable that outlives the call, and put its present value in line for a visit."""
        self.bindings.append(Binding(name, read))
        self._waiting.append((read(), name))

    def _is_first_visit(self, thing: object, purpose: Name) -> bool:
        """Tell whether a thing is met for the first time for this purpose, and record that it has been.

        The purpose is the name by which the thing was reached, since a thing may sway the result under one name and not
        under another. For work that is done once under any name, it is a phrase such as "for its code".
        """
        key = (id(thing), purpose)
        if key in self._visited:
            return False
        self._visited[key] = thing
        return True

    def _visit_all_waiting(self) -> None:
        while self._waiting:
            thing, name = self._waiting.pop()
            if type(thing) not in ATOMIC_TYPES and self._is_first_visit(thing, name):
                self._visit(thing, name)

    def _visit(self, thing: Any, name: Name) -> None:
        """Note what a thing can do, and put in line whatever it leads to."""
        kind = type(thing)
        if kind in PLAIN_CONTAINER_TYPES:
            self._follow_items(first_items(thing), name)
        elif kind is FunctionType:
            self._visit_function(thing, name)
        elif kind in (MethodType, BuiltinFunctionType, MethodWrapperType):
            self._visit_method(thing, name)
        elif issubclass(kind, ModuleType):
            self._visit_module(thing)
        elif is_class(thing):
            self._visit_class(thing, name)
        elif kind is CACHED_FUNCTION_TYPE:
            self._follow([thing.__wrapped__], name)
            self._follow_items(cache_contents(thing), name)
        elif kind in _WRAPPERS:
            if kind is partial:
                self._note_hidden_call(thing.func, name)
            self._follow(gc.get_referents(thing), name)
        elif kind in (operator.methodcaller, operator.attrgetter):
            # Only the repr shows which attributes it will look up.
            self._add_words(set(re.findall(r"\w+", repr(thing))))
        else:
            self._visit_object(thing, name)

    def _follow_items(self, items: list[Any], name: Name) -> None:
        """Follow the items of a table, and of the tables in it. For speed, this takes a whole level at a time.

        Many objects of one class that hold only data, such as the rows of a pay table, lead to the same code. So a few
        of them stand for all.
        """
        for _ in range(DEEPEST_TABLE):
            kinds = set(map(type, items)) - ATOMIC_TYPES
            if not kinds:
                return
            for kind in filterfalse(_is_opaque, kinds - PLAIN_CONTAINER_TYPES):
                objects = [item for item in items if type(item) is kind]
                are_records = len(objects) > MOST_NAMESAKES and hold_only_data(objects)
                self._follow(objects[:MOST_NAMESAKES] if are_records else objects, name)
            tables = [item for item in items if type(item) in PLAIN_CONTAINER_TYPES]
            items = parts_of(tables)[:_MOST_NESTED_ITEMS]

    def _visit_function(self, function: FunctionType, name: Name) -> None:
        """Read a function of the user's. Of a library's, follow only the user's functions that it wraps."""
        if is_library_function(function) or sources.is_harmless_module(function.__globals__.get("__name__")):
            self.may_draw |= sources.is_random_module(function.__module__)
            # A decorator keeps the user's function in `__wrapped__`, and `singledispatch` keeps more in `registry`.
            self._follow([vars(function).get("__wrapped__"), vars(function).get("registry")], name)
            return
        self.function_names.add((function.__code__, name))
        if not self._is_first_visit(function, "for its code"):
            return
        outline = outline_of(function.__code__)
        self._add_outline(outline)
        self._bind_variables(function, outline)
        # A function may keep state in attributes of its own, as in `rule.calls += 1`, or may create them later.
        if vars(function) or outline.may_write:
            self._add_namespace(vars(function))
        if "globals" in outline.names:
            self._user_namespaces.append(function.__globals__)

    def _add_outline(self, outline: Outline) -> None:
        """Take in what the code of one function mentions, and follow the imports that are written in it."""
        self.codes |= outline.codes
        self.may_write |= outline.may_write
        self.may_draw |= outline.may_draw
        self.may_count |= outline.may_count
        self._add_words(outline.names | outline.texts)
        if outline.computes_names:
            self._name_computers.append(outline)
        if "datetime64" in outline.names and outline.texts & sources.CALENDAR_CLOCKS:
            self.hidden_clocks.add("datetime64")  # numpy reads the clock for `datetime64("now")`.
        for module_name in outline.imports:
            self._follow_import(module_name)

    def _bind_variables(self, function: FunctionType, outline: Outline) -> None:
        """Bind the globals that a function names, the variables of its closure, and its defaults."""
        code = function.__code__
        self._bind_attributes(function.__globals__, outline.names)
        for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
            self._bind(name, partial(cell_value, cell))
        positional = code.co_varnames[: code.co_argcount]
        defaults = dict(zip(reversed(positional), reversed(function.__defaults__ or ()), strict=False))
        defaults.update(function.__kwdefaults__ or {})
        for parameter in defaults:
            self._bind(variable_name(code, parameter), partial(defaults.get, parameter))

    def _follow_import(self, module_name: str) -> None:
        """Follow an import that is written inside a function."""
        if module_name not in sys.modules and (sources.is_random_module(module_name) or not is_library(module_name)):
            self.may_draw = True  # There is no telling until the import has run.
        package_name = module_name.partition(".")[0]
        self._follow([sys.modules.get(module_name), sys.modules.get(package_name)], module_name)

    def _visit_method(self, method: Any, name: Name) -> None:
        """Visit a bound method, or a built-in function, which is bound to its module."""
        owner = method.__self__
        self.may_draw |= sources.is_draw(method)
        if sources.is_clock(method):
            self.clocks.add(name)
        if type(method) is MethodType:
            self._follow([method.__func__], name)
        elif method.__name__ in CHANGING_METHODS and issubclass(type(owner), CONTAINER_BASES):
            self.consumables.append(Binding(name, lambda: owner))  # As after `deal = deck.pop`.
        if type(owner) is not ModuleType:
            self._follow([owner], name)

    def _note_hidden_call(self, function: object, name: Name) -> None:
        """Record a hidden clock or draw, if that is the function that a `partial` or a `defaultdict` will call."""
        if sources.is_clock(function):
            self.hidden_clocks.add(name)
        self.has_hidden_draws |= sources.is_draw(function)

    def _visit_module(self, module: ModuleType) -> None:
        """Follow the mentioned attributes of a module, unless it only logs, shows progress or caches."""
        if sources.is_harmless_module(module.__name__):
            return
        self._add_namespace(vars(module))
        if not is_library(module.__name__):
            self._user_namespaces.append(vars(module))

    def _visit_class(self, kind: type, name: Name) -> None:
        """Follow a class's members. Its constructors are followed under its own name, since calling it runs them."""
        self.may_draw |= sources.is_generator_class(kind)
        if sources.is_calendar_class(kind) and self._is_first_visit(kind, "for its clocks"):
            self._add_calendar_clocks(kind)
        for base in _user_bases(kind):
            self._follow(map(vars(base).get, CONSTRUCTORS), name)
        self._follow_members(kind)

    def _add_calendar_clocks(self, kind: type) -> None:
        """Follow `now`, `today` and `utcnow` of a class of dates, if the code mentions them.

        A library's subclass, such as the timestamp of pandas, may have versions of its own that the observer would not
        recognise. Their names are kept for `_note_compiled_clocks`.
        """
        clocks = {name: getattr(kind, name) for name in sources.CALENDAR_CLOCKS if hasattr(kind, name)}
        self._add_namespace(clocks)
        if not _user_bases(kind):
            self._library_clocks |= {name for name, clock in clocks.items() if not sources.is_clock(clock)}

    def _follow_members(self, kind: type) -> None:
        """Follow those members of a class that are mentioned, and its operators, which run without being named."""
        if not self._is_first_visit(kind, "for its members"):
            return
        for base in _user_bases(kind):
            members = vars(base)
            self._class_attributes.update(members)
            self._add_namespace(members)
            self._user_namespaces.append(members)
            for name, member in list(members.items()):
                if type(member) is FunctionType and _is_users_operator(name, member, base):
                    self._follow([member], name)

    def _visit_object(self, thing: Any, name: Name) -> None:
        """Record an object that is a generator or a consumable, and follow its items and mentioned attributes.

        Of a library's objects, only `SimpleNamespace` and `threading.local` have their attributes followed, since the
        user puts those there.
        """
        kind: Any = type(thing)
        if sources.is_generator_class(kind):
            self.may_draw = True
            self.generators[id(thing)] = thing
        if issubclass(kind, CONTAINER_BASES):
            self._follow_items(first_items(thing), name)
        if issubclass(kind, defaultdict):
            self._note_hidden_call(thing.default_factory, name)
            self._follow([thing.default_factory], name)
        if issubclass(kind, (queue.Queue, queue.SimpleQueue)):
            self.consumables.append(Binding(name, thing.qsize))
        if not is_library_class(kind) or kind in (SimpleNamespace, threading.local):
            self._follow_members(kind)
            self._follow_attributes(thing, name)
        elif issubclass(kind, Iterator):
            self.consumables.append(Binding(name, lambda: thing))

    def _follow_attributes(self, thing: Any, name: Name) -> None:
        """Bind the mentioned attributes of an object and all its slots, and follow the function that it wraps."""
        with suppress(AttributeError):  # An object with `__slots__` may have no `__dict__`.
            # `object.__getattribute__` runs none of the user's code, but does not find this thread's attributes.
            is_thread_local = issubclass(type(thing), threading.local)
            attributes = vars(thing) if is_thread_local else object.__getattribute__(thing, "__dict__")
            self._add_namespace(attributes)
            self._follow([attributes.get("__wrapped__")], name)
        kind: Any = type(thing)
        for base in _user_bases(kind):
            if "__slots__" in vars(base):
                for attribute, slot in vars(base).items():
                    if type(slot) is MemberDescriptorType:
                        self._bind(attribute, partial(slot_value, slot, thing))

    def _add_namespace(self, namespace: Namespace) -> None:
        """Bind those attributes in a namespace that the code mentions, now or later."""
        if self._is_first_visit(namespace, "as a namespace"):
            self._namespaces.append(namespace)
            self._bind_attributes(namespace, self._words)

    def _add_words(self, words: Set[str]) -> None:
        """Take in words from newly met code, and bind the attributes of those names in every namespace so far."""
        new_words = words - self._words
        if not new_words:
            return
        self._words.update(new_words)
        for namespace in self._namespaces:
            self._bind_attributes(namespace, new_words)
        if new_words & sources.GLOBAL_NUMPY_DRAWS:
            self._follow([sources.global_numpy_generator()], RESULT)

    def _bind_attributes(self, namespace: Namespace, words: Set[str]) -> None:
        """Bind each attribute of a namespace whose name is among the words, unless it is bound already."""
        for attribute in namespace.keys() & words:
            if self._is_first_visit(namespace, ("for", attribute)):
                self._bind(attribute, partial(namespace.get, attribute))

    def _follow_numpy_random(self) -> None:
        """Follow `numpy.random` if the code may name it. numpy does not import it until it is first used."""
        if "random" in self._words and any(namespace is vars(np) for namespace in self._namespaces):
            import_module("numpy.random")
            self._bind_attributes(vars(np), {"random"})

    def _note_compiled_clocks(self) -> None:
        """Take a library's own `now` for a hidden clock, unless a variable of that name holds a fixed time."""
        for name in self._library_clocks & self._words:
            if all(callable(binding.read()) for binding in self.bindings if binding.name == name):
                self.hidden_clocks.add(name)

    def _follow_computed_names(self) -> None:
        """Follow every function of the user's that code such as `getattr(self, f"pay_{symbol}")` could find.

        One whose name begins as a text in that code does is taken to give the result. The rest are searched for draws.
        """
        if not self._name_computers:
            return
        prefixes = tuple(text for outline in self._name_computers for text in outline.texts if text)
        for namespace in self._user_namespaces:
            for attribute, member in list(namespace.items()):
                if type(member) in (FunctionType, *_WRAPPERS) and not attribute.startswith("__"):
                    name = RESULT if attribute.startswith(prefixes) else attribute
                    if (id(member), name) not in self._visited:
                        self._follow([member], name)


def _is_opaque(kind: type) -> bool:
    """Tell whether a class is one of ours, such as `Distribution`, whose objects are not looked into."""
    return is_ours(kind) and is_library_class(kind) and not issubclass(kind, (*CONTAINER_BASES, Iterator))


def _is_users_operator(name: str, method: FunctionType, kind: type) -> bool:
    """Tell whether a method is one such as `__add__` that the user wrote, and not one that Python has made."""
    if not name.startswith("__") or name in CONSTRUCTORS or method.__name__ == "__annotate__":
        return False
    is_made_by_dataclass = "__dataclass_fields__" in vars(kind) and "__create_fn__" in method.__code__.co_qualname
    return not is_made_by_dataclass


@lru_cache(maxsize=256)
def _user_bases(kind: Any) -> list[type]:
    """Return those among a class and its bases that are the user's."""
    return [
        base for base in kind.__mro__ if not (is_library_class(base) or sources.is_harmless_module(base.__module__))
    ]
