"""The closed list of code and data of which a twin is a *faithful* copy.

A trial run of a faithful twin on real numbers is a plain run of the game, so the real function need not repeat it.
Other twins may differ from the real function on some path, without any alarm, so every path of theirs is replayed:

- A copy of a set has another table, and a copy of an object has another address. Either may change a set's order.
- A substitute for a built-in, a logger, a lock or a cache only imitates the real one.
- The twin's `range`, lists and dicts are of other types, which a special attribute or a class pattern can show.
- A copy of a class lacks its hook for subclasses, its abstract methods and its registered subclasses.
- A handler could catch an error that only the twin raises.
- Objects that share one `__dict__` have one each in the twin, so even a write that a run takes back can differ.
- Code in C writes to a large array, or to a heap, without the twin seeing it at once.
- A class or a function of oddsverify is not read, and may do any of these things.
"""

import abc
import enum
import operator
from collections import Counter, OrderedDict, defaultdict, deque
from functools import partial, wraps
from types import DynamicClassAttribute, FunctionType, MethodType, ModuleType, SimpleNamespace
from typing import Any

from oddsverify.counting.engines.guard import known
from oddsverify.counting.engines.guard.bytecode import CodeFacts
from oddsverify.counting.libraries import is_class, is_library_class, is_ours

_CONTAINERS = (tuple, list, dict, Counter, OrderedDict, defaultdict, deque, SimpleNamespace)
_WRAPPERS = (ModuleType, MethodType, partial, property, staticmethod, classmethod, DynamicClassAttribute, enum.property)
_SET_LIKE_VIEWS = {"keys", "items"}  # An operator on one of these views of a dict makes a set.
# The ids of the shared functions that can set an attribute of a function, or reach any method by its name.
_ATTRIBUTE_SETTERS = frozenset(map(id, (wraps, abc.abstractmethod, operator.attrgetter, operator.methodcaller)))


def is_faithful_code(reading: CodeFacts) -> bool:
    """Tell whether some code is sure to do in a twin what it does in the real function, given faithful data."""
    special_attributes = {name for name in reading.attributes if name.startswith("__")} - {"__init__"}
    may_make_sets = reading.builds_sets or not reading.attributes.isdisjoint(_SET_LIKE_VIEWS)
    may_expose_types = bool(special_attributes) or reading.matches_classes
    return not (may_expose_types or may_make_sets or reading.rebinds or reading.has_handlers)


def is_faithful_object(thing: Any) -> bool:
    """Tell whether the twin's version of an object is sure to act as the object does. Its parts are judged apart."""
    kind = type(thing)
    if known.is_shared(thing):
        return thing is not set and thing is not frozenset and id(thing) not in known.HEAP_FUNCTIONS
    if is_class(thing):
        return _is_plain_class(thing)
    if kind is FunctionType:
        return not is_ours(thing)
    return kind in _CONTAINERS or kind in _WRAPPERS or _is_plain_class(kind)


def is_read_only(thing: Any) -> bool:
    """Tell whether faithful code, which assigns to no attribute, has no way to write to an object unannounced.

    A twin's list or dict announces each write. Objects and classes are left out, as libraries write to some of them.
    """
    if known.is_shared(thing):
        return id(thing) not in _ATTRIBUTE_SETTERS
    return type(thing) in (FunctionType, ModuleType, tuple, list, dict)


def _is_plain_class(kind: type) -> bool:
    """Tell whether a class is the user's, and has nothing that its copy lacks."""
    if is_library_class(kind) or issubclass(kind, (set, frozenset)):
        return False
    return type(kind) in (type, enum.EnumType) and "__init_subclass__" not in vars(kind)
