"""Sealing the copies of a user's objects, where a twin has too many of one class to compare them after every run.

A *sealed* object announces each write to it, through methods that are added to the twin's copy of its class. Some code
can write without calling those, and once any such code is within reach, the objects are compared after all.
"""

from collections.abc import Callable, Set
from functools import cached_property, wraps
from operator import attrgetter, methodcaller
from types import MethodWrapperType, WrapperDescriptorType
from typing import Any

from oddsverify.counting.engines.guard import holders
from oddsverify.counting.libraries import is_library_class

MANY_OBJECTS = 100  # Fewer are quick to compare, and sealing slows the making of new objects of their class.
SILENT_ATTRIBUTES = frozenset({"__dict__", "__setattr__"})  # Code that names one of these may write unannounced.

_SILENT_CLASSES = (cached_property, attrgetter, methodcaller, MethodWrapperType, WrapperDescriptorType)
# The `__init__` of a frozen dataclass goes round `__setattr__`, and can be called again.
_WRITING_METHODS = ("__setattr__", "__delattr__", "__init__")


def may_write_silently(thing: Any) -> bool:
    """Tell whether an object can set an attribute of another without calling that one's `__setattr__`."""
    return thing is wraps or any(thing is kind or type(thing) is kind for kind in _SILENT_CLASSES)


def can_seal(kind: type) -> bool:
    """Tell whether a class has no library's class among its bases, whose methods might write unannounced."""
    return kind is not object and not any(map(is_library_class, kind.__mro__[:-1]))


def seal(kind: Any, sealed_ids: Set[int], written: list[Any]) -> None:
    """Make the objects of a twin's class that have these ids add themselves to `written` when they are written to."""

    def announcing(name: str) -> Callable[..., Any]:
        own_method = vars(kind).get(name)

        def method(thing: Any, /, *args: Any, **options: Any) -> Any:
            if id(thing) in sealed_ids:
                written.append(thing)
            original = getattr(super(kind, thing), name) if own_method is None else own_method.__get__(thing)
            return original(*args, **options)

        return method

    for name in _WRITING_METHODS:
        # Python checks a constructor's arguments differently once a class has an `__init__`, so none is added.
        if name != "__init__" or kind.__init__ is not object.__init__:
            holders.put_attribute(kind, name, announcing(name))
