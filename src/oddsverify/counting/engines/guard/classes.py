"""Copying a user's class, so that its methods and its attributes are the twin's own."""

import abc
import enum
from collections import namedtuple
from types import FunctionType, GetSetDescriptorType, MemberDescriptorType
from typing import Any

from oddsverify.counting.engines.guard import known
from oddsverify.counting.engines.guard.holders import attributes_of

_FIELD = type(vars(namedtuple("_Probe", "field"))["field"])
# What describes a class to `dataclasses` and `typing`. No run uses what it refers to.
_DESCRIPTIONS = ("__dataclass_fields__", "__dataclass_params__", "__orig_bases__", "__parameters__", "__type_params__")
# What Python makes anew for each class, and what matters only while a class is being defined.
_LEFT_OUT = """__slots__ __module__ __doc__ __abstractmethods__ _abc_impl __init_subclass__ __annotate__
    __annotate_func__ __classdictcell__ __firstlineno__ __static_attributes__"""


def can_copy(kind: type) -> bool:
    if type(kind) not in (type, abc.ABCMeta, enum.EnumType) or hasattr(kind, "__del__"):
        return False
    return issubclass(kind, BaseException) or known.is_transparent(kind)


def empty_class(kind: type, bases: tuple[type, ...]) -> type:
    """A class of the same name and layout, with no methods or attributes yet."""
    members = vars(kind)
    namespace = {name: members[name] for name in ("__module__", "__doc__", *_DESCRIPTIONS) if name in members}
    namespace["__qualname__"] = kind.__qualname__
    if "__slots__" in members:
        namespace["__slots__"] = [name for name, member in members.items() if _is_storage(member)]
    if type(kind) is abc.ABCMeta:
        return abc.ABCMeta(kind.__name__, bases, namespace)
    return type.__new__(type(kind), kind.__name__, bases, namespace)  # EnumType's own would make new members.


def members_of(kind: type) -> dict[str, Any]:
    """What is left to copy. Methods come first, since the rest may be objects of this class that need them."""
    left_out = (*_LEFT_OUT.split(), *_DESCRIPTIONS)
    members = {name: member for name, member in attributes_of(kind).items() if name not in left_out}
    wanted = [name for name, member in members.items() if not _is_storage(member)]
    return {name: members[name] for name in sorted(wanted, key=lambda name: type(members[name]) is not FunctionType)}


def is_helper(member: Any) -> bool:
    """Whether the standard library put this in the class. Such a member touches only the object that it is given."""
    if type(member) in (staticmethod, classmethod):
        member = member.__func__
    if type(member) is FunctionType:
        if member.__globals__.get("__name__") not in known.CLASS_HELPERS:
            return False
        wrapped = getattr(member, "__wrapped__", None)
        return wrapped is None or (type(wrapped) is FunctionType and is_generated(wrapped))
    return type(member) is _FIELD


def is_generated(function: FunctionType) -> bool:
    """Whether `dataclasses` wrote this method. It names no global, but its closure has the user's defaults."""
    return function.__code__.co_qualname.startswith("__create_fn__.")


def _is_storage(member: Any) -> bool:
    return type(member) in (MemberDescriptorType, GetSetDescriptorType)
