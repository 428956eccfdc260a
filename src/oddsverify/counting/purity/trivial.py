"""Clearing the commonest functions at once, since a `map` over a die takes less time than listing their reach."""

import builtins
import gc
from collections.abc import Iterable
from dataclasses import MISSING
from itertools import islice
from types import BuiltinFunctionType, FunctionType, MemberDescriptorType, MethodType
from typing import Any

from oddsverify.counting.libraries import TWIN_MARK, is_library_function
from oddsverify.counting.purity.contents import ATOMIC_TYPES, MOST_ITEMS, cell_value, first_items
from oddsverify.counting.purity.outlines import outline_of

_PLAIN_BUILTINS = frozenset(
    {"abs", "all", "any", "divmod", "len", "max", "min", "sorted", "sum"}
    | {"bool", "frozenset", "int", "range", "str", "tuple"}
)
_ALL_BUILTINS = frozenset(vars(builtins))
# Python puts these in a dataclass, and runs no code of the user's through them when an object is made or read.
_RECORD_DESCRIPTIONS = frozenset(
    {"__dict__", "__weakref__", "__slots__", "__match_args__", "__dataclass_fields__", "__dataclass_params__"}
    | {"__annotations__", "__annotate_func__", "__annotations_cache__", "__static_attributes__", "__replace__"}
)
_STORED_VALUES = ATOMIC_TYPES | {MemberDescriptorType}  # The types of a plain default, and of a slot.


def is_trivially_pure(function: object, given: Iterable[Any]) -> bool:
    """Tell whether a function is Python's, is ours, or uses only its arguments and plain data.

    False only means that a closer look is needed. `given` are values that will be passed to it. If the first can be
    called, the function could draw by calling its argument, so it is not cleared.
    """
    if type(function) is BuiltinFunctionType:
        return function.__self__ is builtins
    if type(function) is MethodType:
        return _is_ours(function.__func__)
    if type(function) is not FunctionType:
        return False
    is_watched_by_the_guard = TWIN_MARK in function.__globals__
    if is_watched_by_the_guard or _is_ours(function):
        return True
    is_given_functions = callable(next(iter(given), None))
    return not is_given_functions and _uses_only_plain_data(function, given)


def _is_ours(function: object) -> bool:
    """Tell whether this is a function that is written in oddsverify itself."""
    if type(function) is not FunctionType:
        return False
    return str(function.__module__).startswith("oddsverify.") and is_library_function(function)


def _uses_only_plain_data(function: FunctionType, given: Iterable[Any]) -> bool:
    """Tell whether a function writes nothing, and names only plain data, records and the simplest built-ins.

    A *record* is a dataclass with no code of the user's. A default, or any attribute but a record's field, could lead
    to any code, so a function that has either is left to the closer look.
    """
    outline = outline_of(function.__code__)
    if outline.may_write or outline.may_draw or function.__defaults__ or function.__kwdefaults__:
        return False
    values = list(map(cell_value, function.__closure__ or ()))
    other_names = set()  # Those of built-ins and of attributes.
    for name in outline.names:
        if name in function.__globals__:
            values.append(function.__globals__[name])
        else:
            other_names.add(name)
    fields: set[str] = set()
    for value in values:
        if _is_record(value):
            fields.update(value.__dataclass_fields__)
        elif not _is_plain_data(value):
            return False
    if not fields:
        return not outline.uses_attributes and other_names <= _PLAIN_BUILTINS
    # A field may share its name with a built-in, a module that is imported, or a property of a given object.
    is_ambiguous = outline.imports or not fields.isdisjoint(_ALL_BUILTINS)
    if is_ambiguous or not all(map(_is_plain_data, islice(given, MOST_ITEMS))):
        return False
    return other_names - fields <= _PLAIN_BUILTINS


def _is_record(value: Any) -> bool:
    """Tell whether this is a dataclass with no base class, no method of the user's, and only plain defaults."""
    if type(value) is not type or value.__bases__ != (object,) or "__dataclass_fields__" not in vars(value):
        return False
    for field in vars(value)["__dataclass_fields__"].values():
        if field.default_factory is not MISSING or not (field.default is MISSING or _is_plain_data(field.default)):
            return False
    for name, member in vars(value).items():
        if name in _RECORD_DESCRIPTIONS or type(member) in _STORED_VALUES:
            continue
        if type(member) is not FunctionType:
            return False
        method = vars(member).get("__wrapped__", member) if name == "__repr__" else member
        if type(method) is not FunctionType or not method.__code__.co_qualname.startswith("__create_fn__."):
            return False
    return True


def _is_plain_data(value: object) -> bool:
    """Tell whether a value is a number, a text or the like, or a flat table whose first items are."""
    kind = type(value)
    if kind is dict and not gc.is_tracked(value):  # The collector ignores a dict that holds no container or function.
        return True
    if kind in (dict, list, tuple):
        return ATOMIC_TYPES.issuperset(map(type, first_items(value)))
    return kind in ATOMIC_TYPES
