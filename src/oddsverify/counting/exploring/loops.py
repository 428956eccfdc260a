"""What a function's bytecode says about its `while` loops."""

import dis
from collections.abc import Sequence
from functools import lru_cache
from types import CodeType
from typing import NamedTuple

_NO_FALL_THROUGH = ("RETURN_", "RAISE_VARARGS", "RERAISE", "JUMP_FORWARD", "JUMP_BACKWARD")


class Loop(NamedTuple):
    span: range  # Its offsets, from its head to the last jump back there.
    arrivals: frozenset[int]  # Its head, and the plain jumps there. From Python 3.12 a hook may see only those.
    live: tuple[str, ...]  # The local variables whose values at the head may still be read.


def _read_and_written(step: dis.Instruction) -> tuple[set[str], set[str]]:
    if "FAST" not in step.opname:
        return set(), set()
    names = step.argval if isinstance(step.argval, tuple) else (step.argval,)
    if step.opname == "STORE_FAST_LOAD_FAST":
        return {names[1]} - {names[0]}, {names[0]}
    return (set(), set(names)) if step.opname.startswith("STORE") else (set(names), set())


def _liveness(code: CodeType, steps: Sequence[dis.Instruction]) -> dict[int, set[str]]:
    handlers = [entry.target for entry in dis.Bytecode(code).exception_entries]  # type: ignore[attr-defined]
    live: dict[int, set[str]] = {step.offset: set() for step in steps}
    growing = True
    while growing:
        growing, following = False, set[str]()
        for step in reversed(steps):
            falls = step.opname == "RETURN_GENERATOR" or not step.opname.startswith(_NO_FALL_THROUGH)
            after = (following if falls else set()) | (live[step.argval] if step.opcode in dis.hasjrel else set())
            read, written = _read_and_written(step)
            following = (after - written).union(read, *(live[handler] for handler in handlers))
            growing |= following != live[step.offset]
            live[step.offset] = following
    return live


@lru_cache(maxsize=256)
def while_loops(code: CodeType) -> dict[int, Loop]:
    """By the offset of its head, each loop that has no iterator of its own."""
    steps = list(dis.get_instructions(code))
    ends = {step.argval: step.offset for step in steps if step.opcode in dis.hasjrel and step.argval <= step.offset}
    loops, live = {}, _liveness(code, steps) if ends else {}
    for head, end in ends.items():
        body = [step for step in steps if head <= step.offset <= end and step.opname != "EXTENDED_ARG"]
        if body[0].opname not in ("FOR_ITER", "SEND", "GET_ANEXT"):
            # A function written inside this one may read a shared variable at any time.
            variables = tuple(live[head].union(code.co_cellvars, code.co_freevars))
            jumps = [step.offset for step in body if step.opname == "JUMP_BACKWARD" and step.argval == head]
            loops[head] = Loop(range(head, end + 1), frozenset([head, *jumps]), variables)
    return loops
