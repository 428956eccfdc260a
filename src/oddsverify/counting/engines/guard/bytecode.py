"""Reading a function's bytecode for what it names, and for what it can do to a value without asking that value.

A stand-in is told of nearly every use that is made of it, through methods such as `__lt__`. The exceptions are `is`,
a class pattern in `match`, and special attributes such as `__class__`. Only the bytecode shows those.
"""

import builtins
import dis
import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from types import CodeType, ModuleType
from typing import Any

from oddsverify.counting.engines.guard.known import ATOMS
from oddsverify.counting.engines.guard.tripwires import Unsafe
from oddsverify.counting.libraries import is_class

NEWEST_TESTED = (3, 14)


def _dunders(names: str) -> frozenset[str]:
    """Give the special name, such as "__len__", for each word of a text."""
    return frozenset(f"__{name}__" for name in names.split())


# These attributes give a stand-in away no more than ordinary syntax does.
ORDINARY = _dunders(
    """init new post_init name qualname doc module members call len iter next getitem setitem delitem contains
    setattr getattribute hash str repr format enter exit"""
)
# These may give it away: `(5).__lt__(stand_in)` is NotImplemented, which counts as true.
OPERATORS = _dunders(
    """eq ne lt le gt ge bool int float index neg abs add sub mul truediv floordiv mod pow and or xor
    radd rsub rmul iadd isub"""
)
SELF_DESCRIPTION = _dunders("class dict")
_FRAME_ATTRIBUTES = frozenset({"gi_frame", "cr_frame", "ag_frame", "tb_frame"})

_ATTRIBUTE_LOADS = ("LOAD_ATTR", "LOAD_METHOD", "LOAD_SUPER_ATTR", "IMPORT_FROM")

# What stands to the right of an `is`. A global name is given by its parts, such as ("Symbol", "BAR").
DottedName = tuple[str, ...]
TRUTH_VALUE: DottedName = ("True",)  # Either True or False.
_ANY_EXPRESSION: DottedName = ()
_HARMLESS: DottedName = ("None",)  # None, or another constant for which no stand-in could pass.


@dataclass
class CodeFacts:
    """What the bytecode shows of some code, and of all the functions that are written inside it."""

    globals: set[str] = field(default_factory=set)  # The global and built-in names that it uses.
    attributes: set[str] = field(default_factory=set)  # The attributes that it reads, of any object.
    imports: set[str] = field(default_factory=set)  # The modules that it imports as it runs.
    special: set[str] = field(default_factory=set)  # Its uses of attributes for which `is_special` is true.
    identities: set[DottedName] = field(default_factory=set)  # The right side of each `is`, unless that is None.
    matches_classes: bool = False  # Whether it has a class pattern, such as `case int():`.
    builds_sets: bool = False  # Whether it writes a set in braces.
    has_handlers: bool = False  # Whether it can catch an error.
    rebinds: bool = False  # Whether it assigns to an attribute, or to a variable that is not local.


def why_unreadable() -> str | None:
    """Give the reason that this Python's bytecode cannot be relied on, or None if it can."""
    if sys.implementation.name == "cpython" and sys.version_info[:2] <= NEWEST_TESTED:
        return None
    tested = ".".join(map(str, NEWEST_TESTED))
    running = f"{sys.implementation.name} {sys.version_info[0]}.{sys.version_info[1]}"
    return f"shortcuts read bytecode, and are tested up to CPython {tested}, not on {running}"


def check_readable() -> None:
    """Raise `Unsafe` if this Python's bytecode cannot be relied on."""
    if reason := why_unreadable():
        raise Unsafe(reason)


def is_special(name: str) -> bool:
    """Tell whether an attribute of this name could expose a stand-in, or lead out of the twin."""
    is_dunder = name.startswith("__") and name.endswith("__")
    return (is_dunder and name not in ORDINARY) or name in _FRAME_ATTRIBUTES


def names_an_object(dotted_name: DottedName, variables: Mapping[str, Any]) -> bool:
    """Tell whether a name among the global `variables` means a class, a function, an enum's member or the like.

    Only then does `is` give the same answer on a stand-in as on the number or text that it stands for.
    """
    if dotted_name == _ANY_EXPRESSION:
        return False
    variable, *attributes = dotted_name
    thing = variables.get(variable, vars(builtins).get(variable))
    for attribute in attributes:
        if not (type(thing) is ModuleType or is_class(thing)):
            return False
        thing = getattr(thing, attribute, None)
    return type(thing) not in ATOMS  # An atom is a number, a text or the like, for which a stand-in could stand.


def nested(code: CodeType) -> Iterator[CodeType]:
    """Yield this code, and the code of every function, class and comprehension that is written inside it."""
    yield code
    for constant in code.co_consts:
        if type(constant) is CodeType:
            yield from nested(constant)


@lru_cache(maxsize=1024)
def read(code: CodeType) -> CodeFacts:
    """Give what the bytecode shows of this code. The result is shared between callers, who must not change it."""
    reading = CodeFacts()
    for part in nested(code):
        _read_into(reading, part)
    return reading


def _read_into(reading: CodeFacts, code: CodeType) -> None:
    """Add to `reading` what the instructions of this one code object do."""
    instructions = list(dis.get_instructions(code))
    for index, instruction in enumerate(instructions):
        operation = instruction.opname
        name = instruction.argval
        if operation.startswith(("STORE_", "DELETE_")):
            reading.rebinds |= operation.endswith(("_GLOBAL", "_ATTR")) or name in code.co_freevars
        # IMPORT_NAME comes first, since its name also ends like those of the instructions that use a global.
        if operation == "IMPORT_NAME":
            reading.imports.add(name)
        elif operation.endswith(("_GLOBAL", "_GLOBALS", "_NAME")):
            reading.globals.add(name)
        elif operation in _ATTRIBUTE_LOADS:
            reading.attributes.add(name)
            if is_special(name):
                reading.special.add(name)
        elif operation in ("STORE_ATTR", "DELETE_ATTR") and is_special(name):
            reading.special.add(f"an assignment to {name}")
        elif operation == "IS_OP":
            operand = _right_operand(instructions, index)
            if operand != _HARMLESS:
                reading.identities.add(operand)
        elif operation == "MATCH_CLASS":
            reading.matches_classes = True
        elif operation == "BUILD_SET":
            reading.builds_sets = True
        elif operation == "PUSH_EXC_INFO":  # Every handler opens with this.
            reading.has_handlers = True


def _right_operand(instructions: Sequence[dis.Instruction], index: int) -> DottedName:
    """Give what stands to the right of the `is` at this index, by going back through the instructions that load it."""
    attributes: list[str] = []
    # Where a jump lands, the operand may have been loaded anywhere.
    while not instructions[index].is_jump_target:
        index -= 1
        load = instructions[index]
        if load.opname == "LOAD_COMMON_CONSTANT":  # Python 3.14 asks whether `all`, `any` or `tuple` is its own.
            return _HARMLESS
        if load.opname == "LOAD_CONST" and not attributes:
            if load.argval is None:
                return _HARMLESS
            return TRUTH_VALUE if type(load.argval) is bool else _ANY_EXPRESSION
        if load.opname == "LOAD_GLOBAL":
            return (load.argval, *reversed(attributes))
        if load.opname != "LOAD_ATTR":
            break
        attributes.append(load.argval)
    return _ANY_EXPRESSION
