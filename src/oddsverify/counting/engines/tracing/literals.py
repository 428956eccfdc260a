"""Turning the tables written inside a function, such as `[0, 1, 5]`, into constants that can be replaced.

The instructions that build one are overwritten in place, so no jump or handler moves.
"""

import dis
from collections.abc import Callable, Iterator, Sequence
from types import CodeType
from typing import Any, NamedTuple

_GROWING = ("LIST_EXTEND", "LIST_APPEND", "SET_UPDATE", "SET_ADD", "DICT_UPDATE", "DICT_MERGE", "MAP_ADD")
# Before anything else, a tuple may be one that the interpreter itself needs, such as keyword names.
_ORDINARY_USES = ("LOAD_", "STORE_", "CONTAINS_OP")


class _Literal(NamedTuple):
    first: int  # The places of the instructions that build it.
    last: int
    value: Any


def _operation(step: dis.Instruction) -> tuple[int, Callable[..., Any]] | None:
    """How many values an instruction takes, and what it makes of them, if it builds a literal."""
    size = step.arg or 0
    operations: dict[str, tuple[int, Callable[..., Any]]] = {
        "LOAD_CONST": (0, lambda: step.argval),
        "LOAD_SMALL_INT": (0, lambda: step.argval),
        "BUILD_LIST": (size, lambda *items: list(items)),
        "BUILD_MAP": (2 * size, lambda *items: dict(zip(items[::2], items[1::2], strict=True))),
        "BUILD_CONST_KEY_MAP": (size + 1, lambda *items: dict(zip(items[-1], items[:-1], strict=True))),
    }
    if size == 1:
        operations["LIST_EXTEND"] = 2, lambda start, more: [*start, *more]
        operations["DICT_UPDATE"] = 2, lambda start, more: {**start, **more}
        operations["MAP_ADD"] = 3, lambda start, key, value: {**start, key: value}
    return operations.get(step.opname)


def _literals(steps: Sequence[dis.Instruction]) -> Iterator[_Literal]:
    stack: list[_Literal] = []
    for at, step in enumerate(steps):
        operation = _operation(step)
        if step.is_jump_target or (step.opname != "EXTENDED_ARG" and (operation is None or operation[0] > len(stack))):
            yield from stack
            stack = []
        if operation and operation[0] <= len(stack):
            taken = [stack.pop() for _ in range(operation[0])][::-1]
            first = taken[0].first if taken else at - (steps[at - 1].opname == "EXTENDED_ARG")
            try:
                stack.append(_Literal(first, at, operation[1](*(literal.value for literal in taken))))
            except TypeError:  # The literal is faulty, and will say so if it is ever run.
                stack = []


def with_tables(code: CodeType, convert: Callable[[Any], Any]) -> CodeType:
    """The code with each constant list, dict, tuple and set replaced by what `convert` makes of it."""
    steps = list(dis.get_instructions(code))
    instructions, constants = bytearray(code.co_code), list(code.co_consts)
    for first, last, value in _literals(steps):
        if type(value) not in (list, dict, tuple, frozenset) or not value or len(constants) > 255:
            continue
        is_finished = not any(
            step.opname in _GROWING and step.positions == steps[last].positions for step in steps[last + 1 :]
        )
        if is_finished and (type(value) in (list, dict) or steps[last + 1].opname.startswith(_ORDINARY_USES)):
            for step in steps[first:last]:
                instructions[step.offset : step.offset + 2] = dis.opmap["NOP"], 0
            instructions[steps[last].offset : steps[last].offset + 2] = dis.opmap["LOAD_CONST"], len(constants)
            constants.append(convert(value))
    return code.replace(co_code=bytes(instructions), co_consts=tuple(constants))
